"""The controls beside the canvas."""
