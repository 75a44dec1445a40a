"""The tabs beneath the canvas, and their panels."""
