"""`[bid]`: a ladder of contracts, or a number from each player."""

from dataclasses import dataclass

from trionfi.base.problems import mistake
from trionfi.engine.rules.basics import HIGHEST_BID, NOBODY, Cards, set_of
from trionfi.engine.rules.cards.ranges import numbers_between
from trionfi.engine.rules.code.bytecode import Duties, Formula
from trionfi.engine.rules.duties import compile_duties
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.grammar import tree

SCHEMA = Schema(
    "bid",
    "An auction up a `ladder`, or one of the `numbers` from each player.",
    (
        Setting("first", "dealer", "Who bids first.", "after dealer").told(
            "{player} bids first.", always=True, of_dealer=True
        ),
        Setting(
            "ladder", "prise < garde", "Contracts from the lowest, or a range. Each player outbids or passes."
        ).told("The contracts, from the lowest, are {rungs}. Either bid higher than the last bid, or pass."),
        Setting("numbers", "0..13", "What each player may bid, worked out on their turn.").told(
            "Each player in turn bids {bids}."
        ),
        Setting(
            "rounds", "one | until all pass", "On a ladder: how long it goes round. A pass is final.", "one"
        ).told(
            one="Each player speaks once. The highest bidder is the taker.",
            until_all_pass="Bidding goes round until all but the taker have passed. A pass is final.",
            needs="ladder",
        ),
        Setting("all pass", "void | play on", "On a ladder: what happens if nobody bids.", "void").told(
            void="If everyone passes, the hand is thrown in.",
            play_on="If everyone passes, the hand is played all the same.",
            needs="ladder",
        ),
        Setting(
            "sides",
            "taker against the rest | each alone",
            "On a ladder, without `teams`: who plays together.",
            "taker against the rest",
        ).told(taker_against_the_rest="", each_alone=""),
    ),
    "Duties: `hook: must not bid hand size - sum(bid) when dealer`.",
    (tree.Duty,),
    heading="Bidding",
    order_matters=True,
)


@dataclass(frozen=True)
class BidRules:
    is_ladder: bool
    offered: tuple[Formula, ...]  # each seat's set of bids; on a ladder 0 is the pass
    first: Formula
    goes_round: bool
    void_if_all_pass: bool
    duties: tuple[Duties, ...]


def read_ladder(reader: Reader) -> dict[tree.Name, int]:
    """The contracts and their values: 1, 2, 3… for names, and for numbers their own."""
    contracts: dict[tree.Name, int] = {}
    with reader.build.gathering():
        for item in reader.order("ladder", "<"):
            for name, value in _rungs(item, max(contracts.values(), default=0) + 1):
                if name.key == "pass" or name.key in [other.key for other in contracts]:
                    raise mistake(item.span, f"`{name.key}` is already a bid", "Passing needs no rung.")
                if not max(contracts.values(), default=0) < value <= HIGHEST_BID:
                    raise mistake(item.span, f"a ladder goes upwards, from 1 to the limit of {HIGHEST_BID}")
                contracts[name] = value
    return contracts


def _rungs(item: tree.Expr, following: int) -> list[tuple[tree.Name, int]]:
    if isinstance(item, tree.Name):
        return [(item, following)]
    first, last = tree.ends_of(item)
    if not (isinstance(first, tree.Number) and isinstance(last, tree.Number)):
        raise mistake(
            item.span, "a contract is a name or a number", 'Put a name like `"no trumps"` in quotes.'
        )
    return [(tree.Name(item.span, str(n)), n) for n in numbers_between(first.value, last.value, item.span)]


def read(reader: Reader) -> BidRules:
    is_ladder, game = reader.has("ladder"), reader.game
    if is_ladder == reader.has("numbers"):
        reader.fail("numbers", "`[bid]` needs either `ladder` or `numbers`", "For example, `numbers: 0..13`.")
    reader.only_with("ladder", "rounds", "all pass", "sides")
    if reader.has("sides") and len(set(game.teams)) < game.players:
        reader.fail("sides", "`teams` already says who plays together", "Turn one of them `off`.")
    ladder: Cards = set_of([0, *game.contracts.values()])
    offered = (reader.build.assembler.formula(game.graph.cards(ladder)),) * game.players
    if not is_ladder:
        offered = reader.by_seat("numbers", Kind.BIDS, Scope(game, reader.scope.phase, viewer=NOBODY))
        _check_numbers(reader)
    return BidRules(
        is_ladder=is_ladder,
        offered=offered,
        first=reader.starter("first"),
        goes_round=reader.chose("rounds", "until all pass"),
        void_if_all_pass=is_ladder and reader.chose("all pass", "void"),
        duties=compile_duties(reader, "bid", Kind.BIDS),
    )


def _check_numbers(reader: Reader) -> None:
    items = tree.items_of(reader.expr("numbers")) if reader.build.is_sound else ()
    for end in (end for item in items for end in tree.ends_of(item)):
        kind, bid = reader.build.expressions.value(end, Kind.BIDS, reader.scope)
        if kind == Kind.NUMBER and bid.is_constant and bid.constant not in range(HIGHEST_BID + 1):
            reader.fail("numbers", f"bids are whole numbers from 0 to the limit of {HIGHEST_BID}")
