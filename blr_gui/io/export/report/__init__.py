"""The report: what it says, and its markup for a browser and for paper."""
