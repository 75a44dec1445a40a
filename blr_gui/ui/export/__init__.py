"""Export: the dialog, its preview, and the form for a picture."""
