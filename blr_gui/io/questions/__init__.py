"""What users ask about, given as arrays, typed text or a table, in the terms of a model's axes."""
