"""The shipped rules files: data only."""
