"""What a model is: a response, terms and noise. Nothing here knows any data."""
