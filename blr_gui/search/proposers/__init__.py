"""Each looks at the data or at the best fit so far, and suggests changes of one kind."""
