"""Computing columns and filtering rows, and the sorted, searchable table that shows them."""
