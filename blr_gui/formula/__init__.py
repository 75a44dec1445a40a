"""The language of formulas: reading one, working it out, and its derivatives."""
