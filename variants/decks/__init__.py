"""The shipped decks: data only."""
