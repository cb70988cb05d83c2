"""Checks rules, compiles them to data, and plays them."""
