"""Tables in; project files and exports out."""
