"""`[pass]`: everyone gives cards to another player."""

from dataclasses import dataclass

from trionfi.engine.rules.basics import MOST_CARDS, NOBODY, Seat
from trionfi.engine.rules.code.bytecode import Duties
from trionfi.engine.rules.duties import compile_duties
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.engine.rules.sections.deal import DealRules
from trionfi.grammar import tree

SCHEMA = Schema(
    "pass",
    "Everyone chooses cards to pass, one at a time. They arrive once all have chosen.",
    (
        Setting("count", "3", "How many cards.", required=True).told(
            "Everyone chooses {number} of their cards to pass, before seeing those that arrive."
        ),
        Setting(
            "to",
            "cycle(left, right, across, nobody)",
            "Who gets them. It may depend on `hand number`.",
            "left",
        ).told("Yours go to {player}.", always=True),
    ),
    "Duties: `keep her: must not pass queen of spades`.",
    (tree.Duty,),
    heading="Passing",
    order_matters=True,
)


@dataclass(frozen=True)
class PassRules:
    count: int
    receivers: tuple[Seat, ...]  # each seat's, for each hand of the game; for only one if all are alike
    duties: tuple[Duties, ...]


def read(reader: Reader) -> PassRules:
    deal = reader.build.earlier(DealRules)
    count, smallest = reader.integer("count", 1, MOST_CARDS), min(share.each for share in deal.shares)
    if count > smallest:
        reader.fail("count", f"a hand of {smallest} cannot pass {count} cards", f"Pass {smallest} or fewer.")
    receivers = [seat for hand in reader.by_hand("to", Kind.PLAYER) for seat in _receivers(reader, hand)]
    return PassRules(count, tuple(receivers), compile_duties(reader, "pass", Kind.CARDS))


def _receivers(reader: Reader, hand: Scope) -> list[Seat]:
    seats = [reader.node("to", Kind.PLAYER, player).constant for player in hand.everyone()]
    everyone = list(range(reader.game.players))
    if set(seats) == {NOBODY} or seats == everyone:
        return [NOBODY] * len(seats)
    if set(seats) != set(everyone) or any(seat == giver for giver, seat in enumerate(seats)):
        reader.fail(
            "to", "each player has to get cards from one other player", "Try `left`, `right` or `across`."
        )
        return everyone
    return [int(seat) for seat in seats]
