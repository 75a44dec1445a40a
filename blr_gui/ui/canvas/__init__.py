"""The main plot, and what the mouse and the fingers do on it."""
