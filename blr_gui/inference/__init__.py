"""From points and a model to the distribution of its weights, and its evidence."""
