"""A fitted model that stands alone, and the questions that it answers."""
