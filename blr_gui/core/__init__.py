"""What every layer shares: arrays, errors, progress and wording."""
