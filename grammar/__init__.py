"""From the bytes of a rules file to a syntax tree with source spans."""
