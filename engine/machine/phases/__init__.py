"""One module for each phase of a hand.

`begin(game)` starts the phase, and `apply(game, choice)` makes a legal move in it. Both return
whether a player is then on turn in this phase, with their moves on offer.
"""
