"""Exact chances of winning a cover patience."""
