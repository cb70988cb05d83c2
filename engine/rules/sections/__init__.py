"""One module for each section of a rules file: its settings, its checks and its compiled form."""
