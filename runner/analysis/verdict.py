"""What a rule does to a game, or what a game is like, in a few sentences."""

import math
import re
from collections.abc import Iterator, Sequence

from trionfi.base.text import counted, joined
from trionfi.runner.analysis import wording
from trionfi.runner.analysis.digits import fixed, interval, places_for
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.stored import RANDOM

_MOST_VARIANTS = 3
_MOST_CHANGES = 5
_FAIRNESS, _SKILL, _LINES = "Fairness between seats", "Luck and skill", "Score lines"
_TOPICS = {
    Measure.WINS: "Winning",
    Measure.FIRSTS: "Winning",
    Measure.EDGE: _SKILL,
    Measure.LENGTH: "Length",
    Measure.SPREAD: "Spread of scores",
    Measure.SCORE: "Scores",
    Measure.CHOICES: "Choices",
    Measure.DRAWS: "Draws",
    Measure.VOID: "Void games",
    Measure.CAPPED: "Capped games",
    Measure.CONTRACT: "Contracts",
    Measure.LINE: _LINES,
    Measure.LINE_RATE: _LINES,
}
_ALWAYS_TOLD = ("Winning", _FAIRNESS, _SKILL, "Length", "Spread of scores")


def verdict(variants: Sequence[VariantResults]) -> list[str]:
    """On the variants that change most; a game that stands alone is described as it is."""
    baselines = {each.baseline for each in variants if each.changes}
    judged = [each for each in variants if each.changes or (each.figures and each not in baselines)]
    judged.sort(key=lambda each: -max((_size(each, found) for found in _chief_changes(each)), default=0))
    shown = judged if len(judged) <= _MOST_VARIANTS else judged[:1]
    if len(judged) == 1:
        sentences = verdict_on(judged[0])
    else:
        sentences = [" ".join(verdict_on(each, most=2)[:3]) for each in shown]
    if left_out := len(judged) - len(shown):
        sentences.append(f"The tables have {left_out:,} more variants.")
    return [*sentences, *_advice(shown)]


def verdict_on(variant: VariantResults, most: int = _MOST_CHANGES) -> list[str]:
    if not variant.changes:
        return list(_portrait(variant)) if variant.figures else []
    changes = _chief_changes(variant)
    sentences = [_reach(variant), *(_change(variant, figure) for figure in changes[:most])]
    moved = {_topic(figure) for figure in changes}
    unmoved = []
    for topic in _ALWAYS_TOLD:
        figures = [
            each for each in _candidates(variant) if _topic(each) == topic and _is_chief(variant, each)
        ]
        if figures and topic not in moved:
            widest = max(figures, key=lambda each: variant.changes[each].half_width)
            unmoved.append(
                topic.lower() + ("" if topic == _SKILL else f" (under {wording.bound(variant, widest)})")
            )
    return sentences + ([f"No difference was found in {joined(unmoved, 'or')}."] if unmoved else [])


def _topic(figure: Figure) -> str:
    if figure.measure is Measure.FIRSTS and figure.seat is not None:
        return _FAIRNESS
    return _TOPICS[figure.measure]


def _candidates(variant: VariantResults) -> list[Figure]:
    """Of two sides, one's gain is the other's loss, so it is told as the dealer's."""
    is_duel = len(variant.stored.sides) == 2
    return [
        each
        for each in variant.shown_changes
        if not (is_duel and each.seat and each.measure is Measure.FIRSTS)
    ]


def _is_chief(variant: VariantResults, figure: Figure) -> bool:
    if figure.measure is Measure.EDGE:
        return figure.by(Measure.GAMES_TO_TELL) == variant.games_to_tell
    return (figure.table or (figure.strategy,)) == variant.table


def _chief_changes(variant: VariantResults) -> list[Figure]:
    """The largest finding on each topic, from the chief table if it has one. The largest comes first."""
    found = [each for each in _candidates(variant) if each in variant.found_changes]
    scores = {round(variant.changes[each].value, 9) for each in found if each.measure is Measure.SCORE}
    found = [  # without the lines that only repeat the score
        each
        for each in found
        if each.measure is not Measure.LINE or round(variant.changes[each].value, 9) not in scores
    ]
    found.sort(key=lambda each: (_is_chief(variant, each), each.strategy != RANDOM, _size(variant, each)))
    chosen = {_topic(figure): figure for figure in found}.values()
    return sorted(chosen, key=lambda each: -_size(variant, each))


def _size(variant: VariantResults, figure: Figure) -> float:
    """A change as a part of the figure itself. Who wins counts double, and the means to an end half."""
    assert variant.baseline is not None
    scale = max(abs(each.figures[figure].value) for each in (variant, variant.baseline))
    if figure.measure.is_rate:
        scale = max(scale, 0.25)
    elif figure.measure in (Measure.SCORE, Measure.LINE):  # a mean may be 0, however large the scores are
        found = variant.figures[figure]
        scale = max(scale, found.half_width * math.sqrt(found.deals) / 2)
    topic = _topic(figure)
    weight = 2 if topic in ("Winning", _FAIRNESS) else 1 if topic in _ALWAYS_TOLD else 0.5
    return weight * abs(variant.changes[figure].value) / (scale or 1)


def _reach(variant: VariantResults) -> str:
    """How often the rule comes into play."""
    assert variant.baseline is not None
    stored, altered = variant.stored, Figure(Measure.ALTERED, table=variant.table)
    deals = counted(min(stored.deals, variant.baseline.stored.deals), "deal")
    opening = (
        f"{variant.name} against {variant.baseline.name} "
        f"({deals} played by {wording.company(altered)}, {wording.pairing(variant)})"
    )
    if altered not in variant.figures:
        return f"{opening}."
    others = [
        f"{_plain(variant, each)} with {wording.company(each)}"
        for table in stored.tables[1:4]
        if (each := altered._replace(table=table)) in variant.figures
    ]
    elsewhere = f" ({', '.join(others)})" if others else ""
    if not variant.figures[altered].value:
        return f"{opening}: no game had another score, length or number of choices{elsewhere}."
    overturned = _plain(variant, altered.by(Measure.OVERTURNED))
    return (
        f"{opening}: the rule comes into play in {_plain(variant, altered)} of games{elsewhere}, "
        f"and changes {'the result' if stored.is_solitaire else 'who wins'} in {overturned}."
        + "".join(_named_lines(variant, variant.baseline))
    )


def _named_lines(variant: VariantResults, baseline: VariantResults) -> Iterator[str]:
    """How often the score lines that the changed rules speak of come up, if only now and then."""
    ours, theirs = (set(each.stored.record.rules.splitlines()) for each in (variant, baseline))
    changed = "\n".join(ours ^ theirs)
    rates = {figure: each for each in (variant, baseline) for figure in each.of(Measure.LINE_RATE)}
    for figure, each in rates.items():
        is_named = re.search(rf"\b{re.escape(str(figure.name))}\b", changed)
        if is_named and figure.table == variant.table and 0 < each.figures[figure].value < 0.5:
            whose = wording.who(figure, each.stored)
            yield f" In {each.name}, {whose} has “{figure.name}” in {_plain(each, figure)} of games."


def _change(variant: VariantResults, figure: Figure) -> str:
    assert variant.baseline is not None
    topic, both = _topic(figure), (variant.baseline, variant)
    if topic == _SKILL:
        to_tell = figure.by(Measure.GAMES_TO_TELL)
        before = interval(variant.baseline.figures[to_tell], to_tell.measure)
        text = f"{_skill(variant, to_tell)}, where it took {before}"
    else:
        before, after = (_plain(each, figure, variant.changes[figure].value) for each in both)
        text = f"{wording.change(variant, figure)} ({before} to {after})"
        if not _is_chief(variant, figure) and figure.table and len(variant.stored.tables) > 1:
            text = f"with {wording.company(figure._replace(strategy=None))}, {text}"
    if topic == _FAIRNESS:
        before, after = (_plain(each, Figure(Measure.SEAT_GAP, table=figure.table)) for each in both)
        text += f", and the gap between the best and the worst seat goes from {before} to {after}"
    return f"{topic}: {text}.{_elsewhere(variant, figure)}"


def _elsewhere(variant: VariantResults, figure: Figure) -> str:
    """Whether a finding holds under the other strategies."""
    if figure.measure is Measure.EDGE or (_topic(figure) == "Winning" and figure.table and not figure.role):
        return ""  # one strategy's gain is the other's loss
    anyones = figure._replace(strategy=None, table=None)
    kin = [each for each in variant.shown_changes if each._replace(strategy=None, table=None) == anyones]
    groups: dict[str, list[str]] = {}
    for each in kin:
        agrees = variant.changes[each].value * variant.changes[figure].value > 0
        is_mirror = figure.measure is Measure.SCORE and figure.table and each.table == figure.table
        if each != figure and (agrees or figure.role or not is_mirror):
            word = "holds" if agrees else "is reversed"
            word = word if each in variant.found_changes else "was not found"
            groups.setdefault(word, []).append(wording.company(each))
    if list(groups) == ["holds"]:
        return " This holds under each strategy."
    clauses = [f"{word} with {joined(names, 'and with')}" for word, names in sorted(groups.items())]
    return f" This {'; it '.join(clauses)}." if clauses else ""


def _portrait(variant: VariantResults) -> Iterator[str]:
    """A game by itself."""
    length, spread, gap = (
        Figure(each, table=variant.table) for each in (Measure.LENGTH, Measure.SPREAD, Measure.SEAT_GAP)
    )
    has_spread = spread in variant.figures and not variant.score_is_win
    yield (
        f"In {variant.name}, played by {wording.company(length)}, games last {_plain(variant, length)} plays"
        + (f", and scores have a spread of {_plain(variant, spread)} points." if has_spread else ".")
    )
    rates = {
        figure: f"{wording.who(figure, variant.stored)} wins {_plain(variant, figure)}"
        for figure in variant.players
        if figure in variant.figures
    }
    if wins := [text for figure, text in rates.items() if figure.seat is None]:
        yield f"Winning: {joined(wins, 'and')}."
    if seats := sorted(
        (each for each in rates if each.seat is not None), key=lambda each: variant.figures[each].value
    ):
        if any(
            each.measure is Measure.SEAT_LEAD and each.table == variant.table for each in variant.found_edges
        ):
            yield f"{_FAIRNESS}: {rates[seats[-1]]}, and {rates[seats[0]]}."
        else:
            most = math.ceil(1000 * variant.figures[gap].high) / 10
            yield f"{_FAIRNESS}: no gap found, and any is under {most:g} percentage points."
    if variant.games_to_tell:
        yield f"{_SKILL}: {_skill(variant, variant.games_to_tell)}."


def _skill(variant: VariantResults, figure: Figure) -> str:
    found, names = variant.figures[figure], [figure.strategy, figure.opponent]
    games = f"{interval(found, figure.measure)} {'game' if found.high == 1 else 'games'}"
    if math.isinf(found.high):
        return f"neither {names[0]} nor {names[1]} was found better, and it would take {games} to tell"
    better, worse = names if variant.figures[figure.by(Measure.EDGE)].value > 0 else names[::-1]
    return f"it takes {games} for {better} to be ahead of {worse} three times in four"


def _advice(variants: Sequence[VariantResults]) -> Iterator[str]:
    """What the strategies that played cannot show, in games that have choices."""
    chosen = [each for each in variants if any(found.value for found in each.of(Measure.CHOICES).values())]
    sensible = {name for each in chosen for name in each.stored.strategies} - {RANDOM}
    if chosen and not sensible:
        yield "Every move was chosen at random. For sensible play, use -s greedy."
    elif len(sensible) == 1:
        yield "To weigh luck and skill, let two sensible strategies meet, such as -s greedy -s rollout."


def _plain(variant: VariantResults, figure: Figure, change: float = math.inf) -> str:
    """A figure without its interval, in no more digits than that bears, or than it takes to show a change."""
    found, scale = variant.figures[figure], 100 if figure.measure.is_fraction else 1
    step = min(abs(change), max(found.half_width, abs(found.value) / 100))
    return fixed(found.value * scale, places_for(step * scale)) + ("%" if figure.measure.is_fraction else "")
