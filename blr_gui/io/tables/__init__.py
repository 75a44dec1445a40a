"""Tables in: find the block of data in a file, then settle each column's convention from its values."""
