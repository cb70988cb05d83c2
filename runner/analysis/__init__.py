"""Statistics and reports, from stored results alone."""
