"""The interpreter: a game's state, the expression VM and the phases."""
