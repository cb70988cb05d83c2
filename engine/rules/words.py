"""The state words: the one table from which the checker, the compiler and the docs all draw."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from trionfi.engine.rules.basics import NOBODY, Phase
from trionfi.engine.rules.bytecode import Op
from trionfi.engine.rules.graph import Node
from trionfi.engine.rules.scope import Kind, Moment, Scope


class Sight(Enum):
    """Who may know a word's value."""

    PUBLIC = "everyone"
    OWN = "the player"
    HIDDEN = "nobody"
    SIDES = "everyone, unless the partner is secret"


@dataclass(frozen=True)
class Word:
    name: str
    kind: Kind
    phase: Phase | None  # the game needs this phase, and the word is known from then on; None for always
    meaning: str
    build: Callable[[Scope], Node]
    sight: Sight = Sight.PUBLIC
    passing: bool = False  # it means nothing once its phase is over


def _hand_number(at: Scope) -> Node:
    return at.whole("hand_number") if at.hand_number is None else at.graph.number(at.hand_number)


def _running_score(at: Scope) -> Node:
    before = at.fraction("total", at.seat)
    return at.graph.apply(Op.ADD, before, at.hand_scores[at.seat]) if at.hand_scores else before


def _across(at: Scope) -> Node:
    return at.graph.number(NOBODY) if at.game.players % 2 else at.along(at.game.players // 2)


def _is_with(at: Scope, player: Node) -> Node:
    return at.for_player(player, at.is_with, at.graph.zero)


def _partner_is_winning(at: Scope) -> Node:
    if at.moment == Moment.LEADING:
        return at.graph.zero
    winner = at.whole("winner")
    return at.graph.both(_is_with(at, winner), at.graph.negated(at.graph.equals(winner, at.seat)))


def _defender(at: Scope) -> Node:
    return at.for_player(at.whole("taker"), lambda taker: at.graph.negated(at.is_with(taker)), at.graph.zero)


def _last_to_bid(at: Scope) -> Node:
    bids = at.graph.reduce(Op.ADD, (other.whole("has_bid", other.seat) for other in at.everyone()))
    return at.graph.negated(at.graph.apply(Op.LESS, bids, at.graph.number(at.game.players - 1)))


def _trick_number(at: Scope) -> Node:
    if at.first_trick:
        return at.graph.one
    return at.graph.known_to_reach(at.whole("trick_number"), 1 if at.first_trick is None else 2)


def _tricks_done(at: Scope) -> Node:
    return at.graph.apply(Op.SUBTRACT, _trick_number(at), at.graph.one)


def _trick(at: Scope) -> Node:
    return at.graph.nothing if at.moment == Moment.LEADING else at.cards("trick")


def _winning_card(at: Scope) -> Node:
    card = at.whole("winning_card")
    return at.graph.nothing if at.moment == Moment.LEADING else at.graph.apply(Op.BETWEEN, card, card)


def _own(name: str) -> Callable[[Scope], Node]:
    return lambda at: at.cards(name, at.seat, at.seat)


def _cards_in_match(at: Scope) -> Node:
    return at.whole("piles") if at.cards_in_match is None else at.graph.number(at.cards_in_match)


NUMBER, CONDITION, PLAYER, CARDS = Kind.NUMBER, Kind.CONDITION, Kind.PLAYER, Kind.CARDS
DEAL, BID, TRICKS, COVER, BATTLE = Phase.DEAL, Phase.BID, Phase.TRICKS, Phase.COVER, Phase.BATTLE

# fmt: off
_TABLE = (
    Word("yes", CONDITION, None, "Always true.", lambda at: at.graph.one),
    Word("no", CONDITION, None, "Never true.", lambda at: at.graph.zero),
    Word("everyone", CONDITION, None, "True for every player.", lambda at: at.graph.one),
    Word("all cards", CARDS, None, "The whole deck.", lambda at: at.graph.cards(at.game.deck.everything)),
    Word("nothing", CARDS, None, "No card.", lambda at: at.graph.nothing),
    Word("players", NUMBER, None, "How many play.", lambda at: at.graph.number(at.game.players)),
    Word("hand number", NUMBER, None, "Which hand of the game this is, from 1.", _hand_number),
    Word("running score", NUMBER, None, "The score of the hands so far; in `until` and `win`, with this one.",
         _running_score),

    Word("me", PLAYER, None, "The player for whom the line is worked out.", lambda at: at.me),
    Word("nobody", PLAYER, None, "No player.", lambda at: at.graph.number(NOBODY)),
    Word("left", PLAYER, None, "The player on the left.",
         lambda at: at.along(1 if at.game.is_clockwise else -1)),
    Word("right", PLAYER, None, "The player on the right.",
         lambda at: at.along(-1 if at.game.is_clockwise else 1)),
    Word("across", PLAYER, None, "The player opposite; nobody at an odd table.", _across),
    Word("partner", PLAYER, None, "The next player of the same side, if there is one.",
         lambda at: at.first_of(at.others(), at.is_with), Sight.SIDES),
    Word("opponent", PLAYER, None, "The next player of another side.",
         lambda at: at.first_of(at.others(), lambda other: at.graph.negated(at.is_with(other))), Sight.SIDES),

    Word("dealer", PLAYER, DEAL, "Who dealt this hand.", lambda at: at.whole("dealer")),
    Word("hand", CARDS, DEAL, "The cards that the player holds now.", _own("hand"), Sight.OWN),
    Word("dealt hand", CARDS, DEAL, "The cards that the player was dealt.", _own("dealt_hand"), Sight.OWN),
    Word("hand size", NUMBER, DEAL, "How many cards each player was dealt.",
         lambda at: at.whole("hand_size")),
    Word("talon", CARDS, DEAL, "The cards dealt to the talon.",
         lambda at: at.cards("talon", 0, NOBODY), Sight.HIDDEN),
    Word("turned card", CARDS, DEAL, "The card turned up, if any.", lambda at: at.cards("turned")),
    Word("shown cards", CARDS, DEAL, "The cards that the player has shown.",
         lambda at: at.cards("shown", at.seat)),

    Word("bid", NUMBER, BID, "The player's last bid; 0 before bidding, or for a pass.",
         lambda at: at.whole("bid", at.seat)),
    Word("has bid", CONDITION, BID, "The player has bid or passed.", lambda at: at.whole("has_bid", at.seat)),
    Word("last to bid", CONDITION, BID, "All the others have bid or passed.", _last_to_bid, passing=True),
    Word("contract", NUMBER, BID, "The highest bid so far.", lambda at: at.whole("contract")),
    Word("taker", PLAYER, BID, "Who first made the highest bid.", lambda at: at.whole("taker")),
    Word("defender", CONDITION, BID, "The player is not on the taker's side.", _defender, Sight.SIDES),

    Word("called card", CARDS, Phase.CALL, "The card called for a partner.", lambda at: at.cards("called")),
    Word("chosen suit", CARDS, Phase.CALL, "The suit that was chosen.", lambda at: at.cards("chosen_suit")),
    Word("passed cards", CARDS, Phase.PASS, "The cards that the player passed.", _own("passed"), Sight.OWN),
    Word("discards", CARDS, Phase.DISCARD, "The cards that the player discarded.",
         _own("discards"), Sight.OWN),

    Word("trump cards", CARDS, TRICKS, "The cards that are trumps in this hand.", Scope.trump_cards),
    Word("playing hand", CARDS, TRICKS, "The cards that the player held before the first trick.",
         _own("playing_hand"), Sight.OWN),
    Word("trick", CARDS, TRICKS, "The cards in the trick so far.", _trick, passing=True),
    Word("led suit", CARDS, TRICKS, "All the cards of the trick's suit; nothing until it is set.",
         lambda at: at.cards("led_suit") if at.moment == Moment.SUIT_SET else at.graph.nothing, passing=True),
    Word("suit is set", CONDITION, TRICKS, "The trick has a suit to follow.",
         lambda at: at.graph.number(at.moment == Moment.SUIT_SET), passing=True),
    Word("leading", CONDITION, TRICKS, "The player is first in this trick.",
         lambda at: at.graph.number(at.moment == Moment.LEADING), passing=True),
    Word("winning card", CARDS, TRICKS, "The card that is winning the trick, if any.",
         _winning_card, passing=True),
    Word("partner is winning", CONDITION, TRICKS, "Another player of the same side is winning the trick.",
         _partner_is_winning, Sight.SIDES, passing=True),
    Word("trick number", NUMBER, TRICKS, "Which trick this is, from 1.", _trick_number, passing=True),
    Word("tricks left", NUMBER, TRICKS, "The tricks still to play, this one included.",
         lambda at: at.graph.apply(Op.SUBTRACT, at.whole("trick_count"), _tricks_done(at)), passing=True),
    Word("total tricks", NUMBER, TRICKS, "How many tricks the hand has.",
         lambda at: at.whole("trick_count")),
    Word("played cards", CARDS, TRICKS, "Every card played in this hand.", lambda at: at.cards("played")),
    Word("won cards", CARDS, TRICKS, "The cards that the player won; at the end, with discards and talon.",
         lambda at: at.cards("won", at.seat)),
    Word("tricks won", NUMBER, TRICKS, "How many tricks the player has won.",
         lambda at: at.whole("tricks_won", at.seat)),
    Word("last trick", CARDS, TRICKS, "The cards of the latest finished trick.",
         lambda at: at.graph.apply(Op.TRICK, _tricks_done(at))),
    Word("won last trick", CONDITION, TRICKS, "The player won the latest finished trick.",
         lambda at: at.graph.equals(at.graph.apply(Op.WINNER, _tricks_done(at)), at.seat)),
    Word("exchanged points", NUMBER, TRICKS, "Points received, less points paid, under `owner pays`.",
         lambda at: at.fraction("exchanged", at.seat)),

    Word("piles used", NUMBER, COVER, "How many piles have been opened.", lambda at: at.whole("piles")),
    Word("cards in stock", NUMBER, COVER, "How many cards are left to turn.",
         lambda at: at.whole("stock_left")),
    Word("stock is empty", CONDITION, COVER, "Every card has been turned.",
         lambda at: at.fraction("stock_is_empty")),
    Word("showing cards", CARDS, COVER, "The top cards of the piles.",
         lambda at: at.graph.apply(Op.SHOWING, at.graph.zero)),
    Word("cards in match", NUMBER, COVER, "The size of a match, in `each match`.",
         _cards_in_match, passing=True),
    Word("points from matches", NUMBER, COVER, "What `each match` has given in all.",
         lambda at: at.fraction("match_points")),

    Word("rounds", NUMBER, BATTLE, "How many rounds were fought; a whole tie is one.",
         lambda at: at.whole("rounds")),
    Word("ties", NUMBER, BATTLE, "How many times the highest cards were equal.", lambda at: at.whole("ties")),
    Word("still in", CONDITION, BATTLE, "The player has not run out of cards.",
         lambda at: at.graph.apply(Op.ANY, at.cards("hand", at.seat))),
)
# fmt: on
WORDS = {word.name: word for word in _TABLE}
