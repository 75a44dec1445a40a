"""The automatic model: proposers suggest changes, and the evidence judges them."""
