"""BLR Explorer."""
