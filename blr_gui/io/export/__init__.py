"""One small module for each format. `formats` lists them."""
