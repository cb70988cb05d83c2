"""What the lines of an example can be called: the table from which the checker and the docs draw."""

from dataclasses import dataclass

from trionfi.engine.rules.basics import Phase
from trionfi.engine.rules.scope import Kind
from trionfi.engine.rules.words import WORDS


@dataclass(frozen=True)
class Stored:
    """A state word that an example can give or ask for, and the field of the game that holds it."""

    word: str
    field: str
    by_seat: bool = False

    @property
    def kind(self) -> Kind:
        return WORDS[self.word].kind

    @property
    def phase(self) -> Phase | None:
        return WORDS[self.word].phase


STORED = {
    stored.word: stored
    for stored in (
        Stored("hand number", "hand_number"),
        Stored("running score", "total", by_seat=True),
        Stored("dealer", "dealer"),
        Stored("hand", "hand", by_seat=True),
        Stored("dealt hand", "dealt_hand", by_seat=True),
        Stored("hand size", "hand_size"),
        Stored("talon", "talon"),
        Stored("turned card", "turned"),
        Stored("shown cards", "shown", by_seat=True),
        Stored("bid", "bid", by_seat=True),
        Stored("contract", "contract"),
        Stored("taker", "taker"),
        Stored("called card", "called"),
        Stored("chosen suit", "chosen_suit"),
        Stored("passed cards", "passed", by_seat=True),
        Stored("discards", "discards", by_seat=True),
        Stored("playing hand", "playing_hand", by_seat=True),
        Stored("trick number", "trick_number"),
        Stored("played cards", "played"),
        Stored("won cards", "won", by_seat=True),
        Stored("tricks won", "tricks_won", by_seat=True),
        Stored("exchanged points", "exchanged", by_seat=True),
        Stored("piles used", "piles"),
        Stored("cards in stock", "stock_left"),
        Stored("points from matches", "match_points"),
        Stored("rounds", "rounds"),
        Stored("ties", "ties"),
    )
}
# Other lines that set the scene: the phase that each needs, and what it means.
GIVEN = {
    "phase": (
        None,
        "Where the example stands. Without it, `hand`, `trick` or `table` mean play; else the score.",
    ),
    "trick": (
        Phase.TRICKS,
        "The cards played just before your turn, in order. A whole trick was led by you.",
    ),
    "last trick": (Phase.TRICKS, "The cards of the latest finished trick."),
    "won last trick": (Phase.TRICKS, "`yes` for the player who won it."),
    "partner": (Phase.CALL, "The taker's partner: `partner of taker: left`."),
    "table": (Phase.COVER, "The top cards of the piles, from the left."),
    "stock": (Phase.COVER, "All the cards that are left to turn, from the top."),
    "moves": (None, "Moves that are then made, by whoever is on turn. They have to be legal."),
}
# Other lines that can follow `then`.
ASKED = {
    "legal": (None, "Exactly these moves are legal. A match is written `5 of clubs + 5 of hearts`."),
    "not legal": (None, "None of these moves is legal."),
    "winner": (Phase.TRICKS, "The card, or the player, that wins the trick."),
    "passes to": (Phase.PASS, "Who gets the player's cards."),
    "void": (Phase.DEAL, "`yes` if the hand is void."),
    "score": (None, "The hand's score as things stand; with fixed teams, the team's."),
    "win": (None, "`yes` if the player would have won outright, were the game to end now."),
    "game over": (None, "`yes` if no hand follows."),
}
