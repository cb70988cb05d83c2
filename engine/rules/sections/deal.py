"""`[deal]`: who gets how many cards."""

from dataclasses import dataclass
from enum import IntEnum

from trionfi.base.text import counted
from trionfi.engine.rules.basics import MOST_CARDS, Phase
from trionfi.engine.rules.code.bytecode import Formula, Op
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting

SCHEMA = Schema(
    "deal",
    "Deals the hands. The cards have to add up.",
    (
        Setting("each", "13", "Cards for each player. It may depend on `hand number`.", required=True).told(
            "The number of cards dealt to each player is {number}."
        ),
        Setting("talon", "6", "Cards dealt face down to the talon.", "0").told(
            "Cards dealt face down to the talon: {number}."
        ),
        Setting("rest", "none | dealer | talon | unused", "Where the remaining cards go.", "none").told(
            none="",
            dealer="The dealer also gets the cards that are left.",
            talon="The cards that are left go face down to the talon.",
            unused="The cards that are left are not used.",
        ),
        Setting(
            "turn up",
            "nothing | next card | last card",
            "Shows the next unused card, if there is one, or the dealer's last card.",
            "nothing",
        ).told(
            nothing="",
            next_card="The next card, if there is one, is turned up.",
            last_card="The dealer's last card is turned up for all to see.",
        ),
        Setting("talon goes to", "taker", "Who wins a talon that nobody picked up.", "nobody").told(
            "If nobody picks up the talon, it counts for {player}.", of_dealer=True
        ),
        Setting("void when", "no trumps of hand", "The hand is void if this holds for anyone.", "no").told(
            "The hand is thrown in if {anyone}."
        ),
        Setting("redeal", "yes", "A void hand is dealt again, by the same dealer.", "no").told(
            "A hand that is thrown in is dealt again by the same dealer."
        ),
    ),
    heading="The deal",
    order_matters=True,
)


class TurnUp(IntEnum):
    NOTHING = 0
    NEXT_CARD = 1
    LAST_CARD = 2


@dataclass(frozen=True)
class Shares:
    each: int
    dealer_extra: int
    talon: int


@dataclass(frozen=True)
class DealRules:
    shares: tuple[Shares, ...]  # for each hand of the game; only one if they are all alike
    turn_up: TurnUp
    order_shows: bool  # the order of the cards within a hand matters
    talon_winner: Formula
    is_void: Formula
    redeal: bool


def read(reader: Reader) -> DealRules:
    hands = max(reader.by_hand("each", Kind.NUMBER), reader.by_hand("talon", Kind.NUMBER), key=len)
    shares = tuple(_shares(reader, hand) for hand in hands)
    turn_up = reader.member("turn up", TurnUp)
    if turn_up == TurnUp.NEXT_CARD and not reader.says("rest", "unused"):
        reader.fail(
            "turn up", "no card is left to turn up", "Add `rest: unused`, or turn up the `last card`."
        )
    if reader.has("talon goes to") and not any(share.talon for share in shares):
        reader.fail("talon goes to", "there is no talon", "Add `talon: 6`, or turn this line `off`.")
    is_void = (reader.node("void when", Kind.CONDITION, player) for player in reader.scope.everyone())
    return DealRules(
        shares=shares,
        turn_up=turn_up,
        order_shows=turn_up == TurnUp.LAST_CARD or Phase.BATTLE in reader.game.phases,
        talon_winner=reader.formula(
            "talon goes to", Kind.PLAYER, Scope(reader.game, max(reader.game.phases))
        ),
        is_void=reader.build.assembler.formula(reader.game.graph.reduce(Op.MAX, is_void)),
        redeal=reader.is_yes("redeal"),
    )


def _shares(reader: Reader, hand: Scope) -> Shares:
    players, size = reader.game.players, len(reader.game.deck.faces)
    each, talon = reader.integer("each", 1, MOST_CARDS, hand), reader.integer("talon", 0, MOST_CARDS, hand)
    place = reader.choice("rest")
    rest = size - players * each - talon
    if rest < 0 or (rest and place == "none"):
        added = f"{players} × {each}{f' + {talon}' if talon else ''} = {size - rest}"
        mend = _fitting_deal(players, size - talon, each, place)
        resolved = reader.build.resolved
        others = [resolved.line("deal", "talon"), resolved.line("", "players"), *resolved.lines("deck")]
        reader.fail("each", f"the deal does not add up: {added}, but the deck has {size} cards", mend, others)
    if rest and place == "dealer" and {Phase.DISCARD, Phase.BATTLE}.isdisjoint(reader.game.phases):
        cause = f"the dealer gets {rest} more than the others, and never discards"
        reader.fail("rest", cause, f"Add `[discard]` with `who: dealer` and `count: {rest}`.")
    return Shares(each, rest if place == "dealer" else 0, talon + rest if place == "talon" else talon)


def _fitting_deal(players: int, cards: int, each: int, place: str) -> str:
    """The lines with which the deal would add up."""
    fitting, over = divmod(cards, players)
    if fitting < 1:
        return "Use a larger deck, or a smaller `talon`."
    if over and place == "none":
        fewer = f"`remove` {counted(over, 'card')} under `[deck]`"
        if each == fitting:
            return f"Write `rest: unused` under `[deal]`, or {fewer}."
        return f"Write `each: {fitting}` under `[deal]`, and either `rest: unused` there or {fewer}."
    unused = f" Or leave the {cards - players * each} over with `rest: unused`." if each < fitting else ""
    return f"Write `each: {fitting}` under `[deal]`.{unused}"
