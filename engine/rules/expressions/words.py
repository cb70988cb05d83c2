"""The state words: the one table from which the checker, examples, `explain` and the docs all draw."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum

from trionfi.engine.rules.basics import NOBODY, Phase
from trionfi.engine.rules.code.bytecode import Op
from trionfi.engine.rules.code.graph import Node
from trionfi.engine.rules.expressions.piles import cards_in, counter_value, plan_of
from trionfi.engine.rules.expressions.scope import Kind, Moment, Scope

_Build = Callable[[Scope], Node]


class KnownTo(Enum):
    """Who may know a word's value."""

    PUBLIC = "everyone"
    OWN = "the player"
    HIDDEN = "nobody"
    SIDES = "everyone, unless the partner is secret"


class Extent(Enum):
    """What is known of the size of a set of cards."""

    ONE = "one card"
    SORT = "all the cards of a suit, a rank or a colour"


@dataclass(frozen=True)
class Field:
    """Where a game's state holds a word's value. An example can give such a word, or expect it."""

    name: str
    by_seat: bool = False
    is_real: bool = False
    build: _Build | None = None  # if there is more to the word than reading the field


@dataclass(frozen=True)
class Word:
    """In a phrase, `{you}` and `{your}` stand for the player, and `{are|is}` for the verb that agrees."""

    name: str
    kind: Kind
    phase: Phase | None  # the game needs this phase, and the word is known from then on; None for always
    meaning: str
    phrase: str
    source: Field | _Build
    sight: KnownTo = KnownTo.PUBLIC
    is_fleeting: bool = False  # it means nothing once its phase is over
    denied: str = ""  # the phrase for `not`, where a condition has a natural one
    extent: Extent | None = None
    with_places: bool = False  # a game with places has it too, though it lacks the phase

    def build(self, at: Scope) -> Node:
        field = self.source
        if not isinstance(field, Field):
            return field(at)
        if field.build:
            return field.build(at)
        element = at.seat if field.by_seat else 0
        if field.is_real:
            return at.real(field.name, element)
        read = at.cards if self.kind == Kind.CARDS else at.integer
        return read(field.name, element, {KnownTo.OWN: at.seat, KnownTo.HIDDEN: NOBODY}.get(self.sight))


def _hand_number(at: Scope) -> Node:
    return at.integer("hand_number") if at.hand_number is None else at.graph.number(at.hand_number)


def _board_number(at: Scope) -> Node:
    earlier = at.graph.apply(Op.SUBTRACT, at.integer("board"), at.graph.one)
    return at.graph.apply(Op.ADD, at.graph.apply(Op.MAX, earlier, at.graph.zero), _hand_number(at))


def _running_score(at: Scope) -> Node:
    before = at.real("total", at.seat)
    return at.graph.apply(Op.ADD, before, at.hand_scores[at.seat]) if at.hand_scores else before


def _across(at: Scope) -> Node:
    return at.graph.nobody if at.game.players % 2 else at.along(at.game.players // 2)


def _opponent(at: Scope) -> Node:
    return at.first_of(at.others(), lambda other: at.graph.negated(at.is_with(other)))


def _is_with(at: Scope, player: Node) -> Node:
    return at.for_player(player, at.is_with, at.graph.zero)


def _partner_is_winning(at: Scope) -> Node:
    if at.moment == Moment.LEADING:
        return at.graph.zero
    winner = at.graph.apply(Op.WINNING_SEAT, at.graph.zero)
    return at.graph.both(_is_with(at, winner), at.graph.negated(at.graph.equals(winner, at.seat)))


def _defender(at: Scope) -> Node:
    return at.for_player(
        at.integer("taker"), lambda taker: at.graph.negated(at.is_with(taker)), at.graph.zero
    )


def _last_to_bid(at: Scope) -> Node:
    bids = at.graph.reduce(Op.ADD, (other.integer("has_bid", other.seat) for other in at.everyone()))
    return at.graph.negated(at.graph.apply(Op.LESS, bids, at.graph.number(at.game.players - 1)))


def _trick_number(at: Scope) -> Node:
    if at.first_trick:
        return at.graph.one
    return at.graph.known_to_reach(at.integer("trick_number"), 1 if at.first_trick is None else 2)


def _tricks_done(at: Scope) -> Node:
    return at.graph.apply(Op.SUBTRACT, _trick_number(at), at.graph.one)


def _tricks_left(at: Scope) -> Node:
    return at.graph.apply(Op.SUBTRACT, at.integer("trick_count"), _tricks_done(at))


def _won_last_trick(at: Scope) -> Node:
    return at.graph.equals(at.graph.apply(Op.WINNER, _tricks_done(at)), at.seat)


def _led_suit(at: Scope) -> Node:
    return at.cards("led_suit") if at.moment == Moment.SUIT_SET else at.graph.nothing


def _trick(at: Scope) -> Node:
    return at.graph.nothing if at.moment == Moment.LEADING else at.cards("trick")


def _winning_card(at: Scope) -> Node:
    return at.graph.nothing if at.moment == Moment.LEADING else at.graph.apply(Op.WINNING_CARD, at.graph.zero)


def _cards_in_match(at: Scope) -> Node:
    return at.integer("piles") if at.cards_in_match is None else at.graph.number(at.cards_in_match)


def _of_move(part: str) -> _Build:
    def build(at: Scope) -> Node:
        cards = at.cards(f"{at.move}.{part}")
        return cards_in(at, cards) if part in ("source", "target") else cards

    return build


def _turns_taken(at: Scope) -> Node:
    counter = plan_of(at).counters.get(f"#turns {at.stage}")
    return counter_value(at, counter).node if counter else at.graph.zero


TURNS = Phase.TURNS
NUMBER, CONDITION, PLAYER, CARDS = Kind.NUMBER, Kind.CONDITION, Kind.PLAYER, Kind.CARDS
DEAL, BID, TRICKS, COVER, BATTLE = Phase.DEAL, Phase.BID, Phase.TRICKS, Phase.COVER, Phase.BATTLE

# fmt: off
_TABLE = (
    Word("yes", CONDITION, None, "Always true.", "always", lambda at: at.graph.one),
    Word("no", CONDITION, None, "Never true.", "never", lambda at: at.graph.zero),
    Word("everyone", CONDITION, None, "True for every player.", "everyone", lambda at: at.graph.one),
    Word("all cards", CARDS, None, "The whole deck.",
         "all the cards", lambda at: at.graph.cards(at.game.deck.everything)),
    Word("nothing", CARDS, None, "No card.", "nothing", lambda at: at.graph.nothing),
    Word("unlimited", NUMBER, None, "More than any number.", "no limit", lambda at: at.graph.unlimited),
    Word("players", NUMBER, None, "How many play.",
         "the number of players", lambda at: at.graph.number(at.game.players)),
    Word("hand number", NUMBER, None, "Which hand of the game this is, from 1.",
         "the number of the hand", Field("hand_number", build=_hand_number)),
    Word("board number", NUMBER, None, "`hand number`; but from 7 where a given deal is marked `Board 7:`.",
         "the number of the board", Field("board", build=_board_number)),
    Word("last hand", CONDITION, None, "This is the last of the game's `hands`.",
         "this is the last hand", lambda at: at.graph.equals(_hand_number(at), at.game.hands),
         denied="this is not the last hand"),
    Word("running score", NUMBER, None, "The score of the hands so far; in `until` and `win`, with this one.",
         "{your} running score", Field("total", by_seat=True, is_real=True, build=_running_score)),

    Word("me", PLAYER, None, "The player for whom the line is worked out.", "{you}", lambda at: at.me),
    Word("seat", NUMBER, None, "The number of the player's seat, from 0 for the first dealer.",
         "the number of {your} seat", lambda at: at.me),
    Word("nobody", PLAYER, None, "No player.", "nobody", lambda at: at.graph.nobody),
    Word("left", PLAYER, None, "The player on the left.",
         "the player on {your} left", lambda at: at.along(1 if at.game.is_clockwise else -1)),
    Word("right", PLAYER, None, "The player on the right.",
         "the player on {your} right", lambda at: at.along(-1 if at.game.is_clockwise else 1)),
    Word("across", PLAYER, None, "The player opposite; nobody at an odd table.",
         "the player opposite", _across),
    Word("partner", PLAYER, None, "The next player of the same side, if there is one.",
         "{your} partner", lambda at: at.first_of(at.others(), at.is_with), KnownTo.SIDES),
    Word("opponent", PLAYER, None, "The next player of another side.",
         "{your} opponent", _opponent, KnownTo.SIDES),

    Word("dealer", PLAYER, DEAL, "Who dealt this hand.", "the dealer", Field("dealer"), with_places=True),
    Word("hand", CARDS, DEAL, "The cards that the player holds now.",
         "{your} hand", Field("hand", by_seat=True), KnownTo.OWN),
    Word("dealt hand", CARDS, DEAL, "The cards that the player was dealt.",
         "the hand that {you} {were|was} dealt", Field("dealt_hand", by_seat=True), KnownTo.OWN),
    Word("hand size", NUMBER, DEAL, "How many cards each player was dealt.",
         "the number of cards dealt to each", Field("hand_size")),
    Word("talon", CARDS, DEAL, "The cards dealt to the talon.", "the talon", Field("talon"), KnownTo.HIDDEN),
    Word("turned card", CARDS, DEAL, "The card turned up, if any.",
         "the turned-up card", Field("turned"), extent=Extent.ONE),
    Word("shown cards", CARDS, DEAL, "The cards that the player has shown.",
         "the cards that {you} {have|has} shown", Field("shown", by_seat=True)),

    Word("bid", NUMBER, BID, "The player's last bid; 0 before bidding, or for a pass.",
         "{your} bid", Field("bid", by_seat=True)),
    Word("has bid", CONDITION, BID, "The player has bid or passed.",
         "{you} {have|has} bid", lambda at: at.integer("has_bid", at.seat),
         denied="{you} {have|has} not bid"),
    Word("last to bid", CONDITION, BID, "All the others have bid or passed.",
         "{you} {are|is} last to bid", _last_to_bid, is_fleeting=True,
         denied="{you} {are|is} not last to bid"),
    Word("contract", NUMBER, BID, "The highest bid so far.", "the contract", Field("contract")),
    Word("taker", PLAYER, BID, "Who first made the highest bid.", "the taker", Field("taker")),
    Word("defender", CONDITION, BID, "The player is not on the taker's side.",
         "{you} {are|is} a defender", _defender, KnownTo.SIDES, denied="{you} {are|is} not a defender"),

    Word("called card", CARDS, Phase.CALL, "The card called for a partner.",
         "the called card", Field("called"), extent=Extent.ONE),
    Word("chosen suit", CARDS, Phase.CALL, "The suit that was chosen.",
         "the chosen suit", Field("chosen_suit"), extent=Extent.SORT),
    Word("passed cards", CARDS, Phase.PASS, "The cards that the player passed.",
         "the cards that {you} passed", Field("passed", by_seat=True), KnownTo.OWN),
    Word("discards", CARDS, Phase.DISCARD, "The cards that the player discarded.",
         "{your} discards", Field("discards", by_seat=True), KnownTo.OWN),

    Word("trump cards", CARDS, TRICKS, "The cards that are trumps in this hand.",
         "the trumps", Scope.trump_cards, extent=Extent.SORT),
    Word("playing hand", CARDS, TRICKS, "The cards that the player held before the first trick.",
         "{your} hand before the first trick", Field("playing_hand", by_seat=True), KnownTo.OWN),
    Word("trick", CARDS, TRICKS, "The cards in the trick so far.", "this trick", _trick, is_fleeting=True),
    Word("led suit", CARDS, TRICKS, "All the cards of the trick's suit; nothing until it is set.",
         "the suit of the trick", _led_suit, is_fleeting=True, extent=Extent.SORT),
    Word("suit is set", CONDITION, TRICKS, "The trick has a suit to follow.",
         "the trick has a suit", lambda at: at.graph.number(at.moment == Moment.SUIT_SET), is_fleeting=True,
         denied="the trick has no suit yet"),
    Word("leading", CONDITION, TRICKS, "The player is first in this trick.",
         "{you} {are|is} leading", lambda at: at.graph.number(at.moment == Moment.LEADING), is_fleeting=True,
         denied="{you} {are|is} not leading"),
    Word("winning card", CARDS, TRICKS, "The card that is winning the trick, if any.",
         "the card that is winning the trick", _winning_card, is_fleeting=True, extent=Extent.ONE),
    Word("partner is winning", CONDITION, TRICKS, "Another player of the same side is winning the trick.",
         "{your} partner is winning the trick", _partner_is_winning, KnownTo.SIDES, is_fleeting=True,
         denied="{your} partner is not winning the trick"),
    Word("trick number", NUMBER, TRICKS, "Which trick this is, from 1.",
         "the number of the trick", Field("trick_number", build=_trick_number), is_fleeting=True),
    Word("tricks left", NUMBER, TRICKS, "The tricks still to play, this one included.",
         "the number of tricks left", _tricks_left, is_fleeting=True),
    Word("total tricks", NUMBER, TRICKS, "How many tricks the hand has.",
         "the number of tricks in the hand", lambda at: at.integer("trick_count")),
    Word("played cards", CARDS, TRICKS, "Every card played in this hand.",
         "the cards played so far", Field("played")),
    Word("won cards", CARDS, TRICKS, "The cards that the player won; at the end, with discards and talon.",
         "the cards {you} won", Field("won", by_seat=True)),
    Word("tricks won", NUMBER, TRICKS, "How many tricks the player has won.",
         "the number of tricks {you} won", Field("tricks_won", by_seat=True)),
    Word("last trick", CARDS, TRICKS, "The cards of the latest finished trick.",
         "the last trick", lambda at: at.graph.apply(Op.TRICK, _tricks_done(at))),
    Word("won last trick", CONDITION, TRICKS, "The player won the latest finished trick.",
         "{you} won the last trick", _won_last_trick, denied="{you} did not win the last trick"),
    Word("exchanged points", NUMBER, TRICKS, "Points received, less points paid, under `owner pays`.",
         "{your} balance from paying for kept cards", Field("exchanged", by_seat=True, is_real=True)),

    Word("piles used", NUMBER, COVER, "How many piles have been opened.",
         "the number of piles used", Field("piles")),
    Word("cards in stock", NUMBER, COVER, "How many cards are left to turn.",
         "the number of cards left in the stock", Field("stock_left")),
    Word("stock is empty", CONDITION, COVER, "Every card has been turned.",
         "the stock is empty", lambda at: at.real("stock_is_empty"), denied="the stock is not empty"),
    Word("showing cards", CARDS, COVER, "The top cards of the piles.",
         "the cards that show", lambda at: at.graph.apply(Op.SHOWING, at.graph.zero)),
    Word("cards in match", NUMBER, COVER, "The size of a match, in `each match`.",
         "the number of its cards", _cards_in_match, is_fleeting=True),
    Word("points from matches", NUMBER, COVER, "What `each match` has given in all.",
         "the points from matches", Field("match_points", is_real=True)),

    Word("rounds", NUMBER, BATTLE, "How many rounds were fought; a whole tie is one.",
         "the number of rounds", Field("rounds")),
    Word("ties", NUMBER, BATTLE, "How many times the highest cards were equal.",
         "the number of ties", Field("ties")),
    Word("tied card", CARDS, BATTLE, "One of the cards that have just tied.",
         "the tied card", lambda at: at.cards("tied"), is_fleeting=True, extent=Extent.ONE),
    Word("still in", CONDITION, BATTLE, "The player has not run out of cards.",
         "{you} still {have|has} cards", lambda at: at.graph.apply(Op.ANY, at.cards("hand", at.seat)),
         denied="{you} {have|has} run out of cards"),

    Word("face up", CARDS, TURNS, "The cards that lie face up.",
         "the face-up cards", lambda at: at.cards("face_up")),
    Word("face down", CARDS, TURNS, "The others.",
         "the face-down cards", lambda at: at.graph.outside(at.cards("face_up"))),
    Word("turns taken", NUMBER, TURNS, "How many turns of this stage are over.",
         "the number of turns taken", _turns_taken),
    Word("the card", CARDS, TURNS, "The card that the move chooses.",
         "the card", _of_move("card"), is_fleeting=True, extent=Extent.ONE),
    Word("the cards", CARDS, TURNS, "All the cards that it moves.",
         "the cards", _of_move("cards"), is_fleeting=True),
    Word("the number", NUMBER, TURNS, "The number that it chooses.",
         "the number", lambda at: at.real(f"{at.move}.number"), is_fleeting=True),
    Word("source", CARDS, TURNS, "The pile that they come from.",
         "the pile that it comes from", _of_move("source"), is_fleeting=True),
    Word("target", CARDS, TURNS, "The pile that they go to.",
         "the pile that it goes to", _of_move("target"), is_fleeting=True),
    Word("stuck", CONDITION, TURNS, "No move is legal, but for those below this one that also ask this.",
         "{you} {have|has} no other move", lambda at: at.graph.equals(at.integer("move_count"), 0),
         is_fleeting=True, denied="{you} {have|has} another move"),
)
# fmt: on
WORDS = {word.name: word for word in _TABLE}
FIELDS = {word.name: word.source for word in _TABLE if isinstance(word.source, Field)}
_SYNONYMS = {
    "cards": "all cards",
    "trumps": "trump cards",
    "hold": "nobody",
    "none": "nothing",
    "true": "yes",
    "false": "no",
}


def word_called(name: str) -> Word | None:
    return WORDS.get(_SYNONYMS.get(name, name))
