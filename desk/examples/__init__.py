"""The `[example: …]` sections of a rules file, run on the interpreter."""
