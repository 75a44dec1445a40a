"""The small widgets that the rest of the window is built from, and their look."""
