"""A strategy for Tarocchi.

trionfi run tarocchi -s random -s examples/tarocchi.py:Careful:worth_trumping=6
"""

from trionfi import Move, Phase, View, strategy


@strategy
class Careful:
    """Feeds a winning partner, wins cheaply, and leads no suit that an opponent has been seen to trump."""

    def __init__(self, worth_trumping: int = 4) -> None:
        self.worth_trumping = worth_trumping
        self.trumped: set[int] = set()  # a new object is made for each game

    def __call__(self, view: View) -> Move:
        cards = sorted(map(view.card, view.moves), key=lambda card: (view.points(card), view.strength(card)))
        card = self.play(view, cards) if view.phase == Phase.TRICKS else cards[0]
        return next(move for move in view.moves if view.card(move) == card)

    def play(self, view: View, cards: list[int]) -> int:
        table = view.table
        if not table:
            safe = [card for card in cards if view.suit(card) not in self.trumped and not view.threats(card)]
            return safe[-1] if safe else cards[0]
        if view.winning_seat >= 0 and view.is_partner(view.winning_seat):
            return next((card for card in reversed(cards) if not view.is_trump(card)), cards[0])
        if view.winning_seat >= 0 and view.is_trump(view.winning_card):
            self.trumped.add(view.suit(table[0]))
        is_rich = sum(map(view.points, table)) >= self.worth_trumping
        winners = [card for card in cards if view.would_win(card) and (is_rich or not view.is_trump(card))]
        return winners[0] if winners else cards[0]
