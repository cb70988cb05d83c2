"""A strategy for Beat the Devil and its relatives.

trionfi run beat-the-devil -s random -s examples/patience.py:scarcest --deals 1M
"""

from trionfi import Move, View, strategy


@strategy(compiled=True)
def scarcest(view: View) -> Move:
    """Cover the match whose rank has the fewest cards left in the stock: the others may yet grow."""
    best, fewest = view.moves[0], 1000
    if len(view.moves) > 1:
        for move in view.moves:
            left = 0
            for covered in view.cards(move):
                left += 100 * view.is_wild(covered)  # keep a wild card for an emergency
                for card in view.unseen:
                    left += view.rank(card) == view.rank(covered)
            if left < fewest:
                best, fewest = move, left
    return best
