"""Figures in a card player's words."""

import math
import re
from collections.abc import Sequence

from trionfi.base.text import counted
from trionfi.runner.analysis.digits import fixed, interval, places_for
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.stored import RANDOM, StoredRun, StoredVariant

_BIDDING = re.compile(r"^\[(turns: *)?(bid|bidding|auction)\]", re.MULTILINE | re.IGNORECASE)

#: The measures of a game's design, in the order shown, each with its heading and its meaning.
DESIGN = {
    Measure.SEAT_GAP: ("Seat gap %", "The best seat's win rate less the worst seat's. A fair game has 0."),
    Measure.SKILL_GAIN: ("Skill gain %", "The widest gap in win rate between two strategies that met."),
    Measure.GAMES_TO_TELL: (
        "Games to tell",
        "How many games it takes for the better of two strategies to be ahead on points three times in four.",
    ),
    Measure.SPREAD: ("Spread", "The standard deviation of a side's score."),
    Measure.CHOICES: ("Real choices", "Decisions with two or more legal moves, per game, of all players."),
    Measure.LENGTH: ("Length", "Cards played, cards turned in a patience, rounds of battle, or moves."),
    Measure.DRAWS: ("Draws %", "Games with a shared first place, of those that were not void."),
    Measure.VOID: ("Void %", "Games that were thrown in, as when everyone passes."),
    Measure.CAPPED: ("Capped %", "Games that were stopped at the limit that their rules set."),
}


# For each measure that is compared: what it is, its unit, and the sentence for a [rise|fall].
_POINTS = " percentage points"
_CHANGES = {
    Measure.WINS: ("how often {who} wins", _POINTS, "{who} wins {size} [more|less] often"),
    Measure.SCORE: ("the score of {who}", " points", "{who} scores {size} [more|less]"),
    Measure.DRAWS: ("draws", _POINTS, "draws are {size} [more|less] frequent"),
    Measure.VOID: ("void games", _POINTS, "void games are {size} [more|less] frequent"),
    Measure.CAPPED: ("capped games", _POINTS, "games reach their cap {size} [more|less] often"),
    Measure.CHOICES: ("real choices per game", "", "a game has {size} [more|fewer] real choices"),
    Measure.LENGTH: ("a game's length", " plays", "a game is {size} [longer|shorter]"),
    Measure.SPREAD: ("the spread of scores", " points", "scores are spread {size} [more|less] widely"),
    Measure.EDGE: ("the edge of {who}", "", "the edge of {who} is {size} [larger|smaller]"),
    Measure.LINE: ("“{name}” of {who}", "", "“{name}” of {who} is {size} [higher|lower]"),
    Measure.LINE_RATE: (
        "how often {who} has “{name}”",
        _POINTS,
        "{who} has “{name}” {size} [more|less] often",
    ),
    Measure.CONTRACT: (
        "how often {who} plays {name}",
        _POINTS,
        "{who} plays {name} {size} [more|less] often",
    ),
}
_CHANGES[Measure.FIRSTS] = _CHANGES[Measure.WINS]


def who(figure: Figure, variant: StoredVariant) -> str:
    """Whose figure it is: `greedy`, `the dealer's team`, `seat 2`."""
    if figure.role is None and figure.seat is None:
        if figure.strategy and len(variant.strategies) > 2 and len(figure.table or ()) == 2:
            return company(figure)
        return figure.strategy or "a player"
    if figure.strategy:
        return f"{figure.strategy} as {who(figure._replace(strategy=None), variant)}"
    if figure.role is not None:
        return f"the {figure.role} of a hand" if variant.record.several_hands else f"the {figure.role}"
    dealer = "the first dealer" if variant.record.several_hands else "the dealer"
    if len(variant.sides) == variant.record.players:
        return f"seat {figure.seat}" if figure.seat else dealer
    if figure.seat == 0:
        return f"{dealer}'s team"
    return "the other team" if len(variant.sides) == 2 else f"seat {figure.seat}'s team"


def player(figure: Figure, variant: StoredVariant) -> str:
    """The same as a label, without an article."""
    return who(figure, variant) if figure.strategy else who(figure, variant).removeprefix("the ")


def company(figure: Figure) -> str:
    """Whose games a figure is from: `greedy`, or `greedy against random`."""
    names = sorted(figure.table or [figure.strategy or ""], key=lambda name: name != figure.strategy)
    return " against ".join(names)


def subject(figure: Figure, variant: StoredVariant) -> str:
    """What a figure is, such as `how often the dealer wins`."""
    return _CHANGES[figure.measure][0].format(who=who(figure, variant), name=figure.name)


def change(variant: VariantResults, figure: Figure) -> str:
    """How a figure differs from the baseline's, as a clause."""
    _, unit, sentence = _CHANGES[figure.measure]
    found = variant.changes[figure]
    if figure in variant.found_changes:
        size = interval(_unsigned(found), figure.measure) + unit
        sentence = re.sub(r"\[(\w+)\|(\w+)\]", r"\1" if found.value > 0 else r"\2", sentence)
        return sentence.format(who=who(figure, variant.stored), name=figure.name, size=size)
    what = subject(figure, variant.stored)
    return f"{what}: no difference found, and any is smaller than {bound(variant, figure)}"


def bound(variant: VariantResults, figure: Figure) -> str:
    """The largest change that the interval allows."""
    found = variant.changes[figure]
    most = max(-found.low, found.high) * (100 if figure.measure.is_fraction else 1)
    places = places_for(most)
    return fixed(math.ceil(most * 10**places) / 10**places, places) + _CHANGES[figure.measure][1]


def edge(variant: VariantResults, figure: Figure) -> str:
    """A strategy's or a seat's edge over another, as a clause."""
    found = variant.figures[figure]
    size = interval(_unsigned(found), figure.measure)
    if figure.measure is Measure.SEAT_LEAD:
        seats = [who(figure._replace(seat=seat), variant.stored) for seat in (figure.seat, figure.other_seat)]
        better, worse = seats if found.value > 0 else reversed(seats)
        return f"{better} wins {size}{_POINTS} more often than {worse}"
    if figure.measure is Measure.FIELD_LEAD:
        field = " and ".join(figure.table or ())
        return (
            f"against {field}, {figure.strategy} wins {size}{_POINTS} more often than {figure.opponent} does"
        )
    if figure.measure is Measure.MARGIN and variant.score_is_win:
        size = interval(_unsigned(found), Measure.LEAD)
        return f"{figure.strategy} wins {size}{_POINTS} more often than {figure.opponent}"
    if figure.measure is Measure.MARGIN:
        return f"{figure.strategy} scores {size} points better than {figure.opponent}"
    share = interval(found, figure.measure, unit="%")
    return f"{figure.strategy} finishes ahead of {figure.opponent} {share} of the time, counting ties as half"


def _unsigned(found: Estimate) -> Estimate:
    return found if found.value >= 0 else found.taken_from(0)


def pairing(variant: VariantResults) -> str:
    """Whether a variant and its baseline saw the same deals, and if not, why."""
    assert variant.baseline is not None
    if variant.is_paired:
        return "on the same deals"
    if variant.stored.record.deck_key != variant.baseline.stored.record.deck_key:
        return "unpaired, as their decks differ"
    return "unpaired, as their runs dealt differently"


def shortcomings(run: StoredRun) -> list[str]:
    """What a reader must know before trusting a run's rows."""
    notes = []
    if run.partial:
        why = " It is still running, or was cut short." if run.is_unfinished else ""
        notes.append(
            f"Partial results: {run.location} holds {run.games:,} of {run.planned_games:,} games.{why}"
        )
    if failed := len(run.record.failures):
        notes.append(
            f"{counted(failed, 'pairing')} failed, and run.json says why. Unplayed games do not count."
        )
    if run.lost_games:
        notes.append(
            f"Files are missing from games/, so {run.lost_games:,} stored games do not count. {run.cure}"
        )
    elif damage := run.damage():
        notes.append(f"Damaged results: {damage}. {run.cure}")
    if run.outdated:
        notes.append(
            f"In the capped games of {', '.join(run.outdated)}, all who were left scored 1, where they now "
            f"score 0. Win rates are the same. {run.cure}"
        )
    return notes


def random_bidding(variants: Sequence[VariantResults]) -> list[str]:
    """A caution, where `random` has bid in all the games of a variant."""
    for variant in variants:
        record, table = variant.stored.record, variant.table or ()
        if RANDOM in table and (variant.stored.has_roles or _BIDDING.search(record.rules)):
            whose = RANDOM if len(table) > 1 else None
            taker = variant.figures.get(Figure(Measure.FIRSTS, whose, role="taker", table=table))
            unit = "hands" if record.several_hands else "games"
            so = f", and as the taker wins {taker.value:.0%} of its {unit}" if taker else ""
            return [
                f"In {variant.name}, random bids blindly{so}. "
                "That says little of the game as people play it: use -s greedy, without random."
            ]
    return []
