"""Fitting an equation: finding its parameters with no starting values, and drawing from their posterior."""
