"""The project that is being edited, its fit, and the workers that make it. There are no widgets here."""
