"""What a plot shows and how it is painted, for the window and the picture exports alike."""
