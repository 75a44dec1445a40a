"""Columns and tables, and what was done to them by hand."""
