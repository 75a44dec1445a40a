"""The mathematics. It knows arrays only."""
