"""`[discard]`: picking up the talon, and laying cards aside."""

from dataclasses import dataclass, replace

from trionfi.engine.rules.basics import MOST_CARDS, NOBODY, Cards, Phase
from trionfi.engine.rules.code.bytecode import Duties, Formula
from trionfi.engine.rules.duties import compile_duties
from trionfi.engine.rules.expressions.scope import Kind, Scope
from trionfi.engine.rules.reader import Reader
from trionfi.engine.rules.schema import Schema, Setting
from trionfi.engine.rules.sections.deal import DealRules, Shares
from trionfi.grammar import tree

SCHEMA = Schema(
    "discard",
    "Cards are laid aside face down, one at a time, until all the hands are equal.",
    (
        Setting("when", "contract <= garde", "The phase is skipped unless this holds.", "yes").told(
            "There is a discard only if {condition}.", of_dealer=True
        ),
        Setting("who", "dealer", "One player, or `everyone`.", required=True).told(
            "{player} discards, face down, until all the hands are equal.",
            everyone="Everyone discards, face down.",
            of_dealer=True,
        ),
        Setting(
            "takes", "nothing | talon | talon unseen", "What is picked up first; all see `talon`.", "nothing"
        ).told(
            nothing="",
            talon="First the talon is shown to all, and that player picks it up.",
            talon_unseen="First that player picks up the talon, without showing it.",
        ),
        Setting("count", "2", "How many cards. For one player it is checked against the deal.").told(
            "The number of cards to discard is {number}."
        ),
        Setting("shown", "trumps", "Discards that have to be shown.", "nothing").told(
            "If you discard {one}, show it."
        ),
        Setting(
            "won back", "tricks won > 0", "At the end, the discards join the player's `won cards`.", "yes"
        ).told(
            "Your discards count among the cards that you won only if {condition}.",
            yes="Your discards count among the cards that you won.",
            no="Discards count for nobody.",
            always=True,
        ),
    ),
    "Duties: `plain: must not discard trumps, fool`.",
    (tree.Duty,),
    heading="The discard",
    order_matters=True,
)


@dataclass(frozen=True)
class DiscardRules:
    is_played: Formula
    who: Formula
    by_everyone: int  # how many cards each player discards; 0 if only `who` does
    takes_talon: bool
    shows_talon: bool
    shown: Cards
    won_back: tuple[Formula, ...]
    duties: tuple[Duties, ...]


def read(reader: Reader) -> DiscardRules:
    public, takes = replace(reader.scope, viewer=NOBODY), not reader.chose("takes", "nothing")
    everyone = reader.says("who", "everyone")
    is_played = reader.formula("when", Kind.CONDITION, public)
    who = is_played if everyone else reader.formula("who", Kind.PLAYER, public)
    count = reader.integer("count", 1, MOST_CARDS) if everyone or reader.has("count") else None
    if everyone and len({reader.node("when", Kind.CONDITION, each) for each in public.everyone()}) > 1:
        reader.fail(
            "when", "`when` has to be the same for all the players", "Use `anyone(…)` or `everyone(…)`."
        )
    for shares in reader.build.earlier(DealRules).shares:
        if takes and (everyone or not shares.talon):
            reader.fail("takes", "this needs one player to take it, and a `talon` in `[deal]`")
        if shares.dealer_extra and (
            everyone or reader.has("when") or not reader.names_player("who", "dealer")
        ):
            reader.fail("who", "the dealer gets extra cards, so it is always the dealer who discards")
        if not everyone:
            _check_count(reader, shares, takes, count)
        elif count and count >= shares.each:
            reader.fail("count", f"a hand of {shares.each} cannot discard {count} and still play")
    return DiscardRules(
        is_played=is_played,
        who=who,
        by_everyone=count if everyone and count else 0,
        takes_talon=takes,
        shows_talon=reader.chose("takes", "talon"),
        shown=reader.cards("shown"),
        won_back=reader.by_seat("won back", Kind.CONDITION, Scope(reader.game, Phase.TRICKS)),
        duties=compile_duties(reader, "discard", Kind.CARDS),
    )


def _check_count(reader: Reader, shares: Shares, takes: bool, count: int | None) -> None:
    surplus = shares.dealer_extra + (shares.talon if takes else 0)
    if not surplus:
        mend = "Use `rest: dealer`, `takes: talon` or `who: everyone`; or put `discard: off` at the top."
        reader.fail("who", "this player has no more cards than the others, so nothing to discard", mend)
    elif count not in (None, surplus):
        held = f"this player holds {shares.each + surplus} cards and the others {shares.each}"
        mend, deal = f"Write `count: {surplus}`, or change the deal.", reader.build.resolved.lines("deal")
        reader.fail("count", f"{held}, so {surplus} have to go", mend, deal)
