"""`[call]`: choosing a suit, and calling a partner."""

from dataclasses import dataclass

from trionfi.engine.rules.basics import Cards
from trionfi.engine.rules.code.bytecode import Duties, Formula
from trionfi.engine.rules.duties import compile_duties
from trionfi.engine.rules.expressions.scope import Kind
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.grammar import tree

_MOST_CHOICES = 100

SCHEMA = Schema(
    "call",
    "One player chooses a suit, calls a partner, or both.",
    (
        Setting("who", "after dealer", "Who chooses. A partner is always the taker's.", "taker").told(
            "The caller is {player}.", always=True, of_dealer=True
        ),
        Setting("suit from", "hearts, spades, nothing", "The choices for `chosen suit`.").told(
            "The caller chooses a suit: {rungs}."
        ),
        Setting(
            "partner holds",
            "king > queen",
            "The taker calls one of the first; holding them all, one of the next. Its holder is the partner.",
        ).told(
            "The caller names {tiers}. Whoever holds that card is the caller's partner. If no other "
            "player does, the caller plays alone."
        ),
        Setting("secret", "no", "Only the partner knows, until the card is seen.", "yes").told(
            "The partner keeps that secret until the card is seen.",
            no="The partner says so at once.",
            needs="partner holds",
        ),
    ),
    "Duties on the card called: `not mine: must not call hand`.",
    (tree.Duty,),
    heading="Calling",
    order_matters=True,
)


@dataclass(frozen=True)
class CallRules:
    who: Formula
    suits: tuple[Cards, ...]
    suit_names: tuple[str, ...]
    tiers: tuple[Cards, ...]
    is_secret: bool
    duties: tuple[Duties, ...]


def read(reader: Reader) -> CallRules:
    suits, tiers = _sets(reader, "suit from"), _sets(reader, "partner holds")
    if not suits and not tiers:
        reader.fail(
            "", "`[call]` needs `suit from` or `partner holds`", "For example, `partner holds: king`."
        )
    if tiers and not reader.game.sides_by_bidding:
        cause = "a partner can be called only where the bidding decides the sides"
        reader.fail("partner holds", cause, "Give `[bid]` a `ladder`, and leave out `teams`.")
    if tiers and reader.has("who") and not reader.names_player("who", "taker"):
        reader.fail("who", "only the taker can call a partner")
    if not tiers and (reader.has("secret") or reader.own_lines):
        reader.fail("secret", "`secret` and duties matter only with `partner holds`")
    if not all(tiers.values()):
        reader.fail("partner holds", "this names no card to call")
    return CallRules(
        who=reader.formula("who", Kind.PLAYER),
        suits=tuple(suits.values()),
        suit_names=tuple(suits),
        tiers=tuple(tiers.values()),
        is_secret=reader.game.secret_sides,
        duties=compile_duties(reader, "call", Kind.CARDS),
    )


def _sets(reader: Reader, name: str) -> dict[str, Cards]:
    with reader.build.gathering():
        items = reader.order(name, ">")
        if len(items) > _MOST_CHOICES:
            reader.fail(name, f"this has more choices than the limit of {_MOST_CHOICES}")
        return {" ".join(item.span.text.split()): reader.build.expressions.cards(item) for item in items}
    return {}
