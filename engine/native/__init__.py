"""Extends Numba with structs, 128-bit sets and routines that are compiled once."""
