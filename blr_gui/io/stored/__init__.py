"""The two formats that the program reads back: the project and the posterior."""
