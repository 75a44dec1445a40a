"""Opening, importing, saving and recovering work."""
