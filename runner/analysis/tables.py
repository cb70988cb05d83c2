"""The summary's tables as rows of text, which the terminal and the report both lay out."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product

from trionfi.runner.analysis import wording
from trionfi.runner.analysis.digits import interval
from trionfi.runner.analysis.figures import ROLES, Figure, Measure
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.text_table import TextTable

FOUND = "*"
UNPAIRED = "†"


def overview(variants: Sequence[VariantResults]) -> TextTable:
    """Win rates and scores, beside their changes. A variant is indented under its baseline."""
    head = ["Variant", "Player", "Wins %", "Change", "Score", "Change", "Deals"]
    return TextTable(head, [row for variant in variants for row in _overview_rows(variant)], 2).trimmed()


def overview_key(variants: Sequence[VariantResults]) -> list[str]:
    """How to read the overview."""
    compared = [variant for variant in variants if variant.changes]
    has_draws = any(draws.value for variant in variants for draws in variant.of(Measure.DRAWS).values())
    key = ["± gives the 95% interval." + (" Wins are first places, with ties split." if has_draws else "")]
    tables = {Figure(Measure.FIRSTS, table=each.table) for each in variants if len(each.stored.tables) > 1}
    if names := ", or ".join(sorted(map(wording.company, tables))):
        key.append(f"Figures that name no strategy are from the games of {names}.")
    if compared:
        same_deals = ", on the same deals" if any(variant.is_paired for variant in compared) else ""
        key.append(f"A change is from the variant that it is indented under{same_deals}.")
    if any(variant.found_changes for variant in compared):
        key.append(f"{FOUND} A finding: too large for chance, even among this many comparisons.")
    reasons = dict.fromkeys(wording.pairing(variant) for variant in compared if not variant.is_paired)
    return [*key, *(f"{UNPAIRED} The two are {reason}." for reason in reasons), *_unfinished(variants)]


def _unfinished(variants: Sequence[VariantResults]) -> Iterator[str]:
    """The variants with the most void and capped games, since those colour every other figure."""
    for measure, what in (
        (Measure.VOID, "Void games, which win rates leave out"),
        (Measure.CAPPED, "Games stopped at a cap, and scored as they stood"),
    ):
        found = [each for each in variants if (share := each.figures.get(Figure(measure))) and share.value]
        found.sort(key=lambda each: -each.figures[Figure(measure)].value)
        shares = [f"{_cell(each, Figure(measure))}% of {each.name}" for each in found[:3]]
        if found:
            yield f"{what}: {', '.join(shares)}{', …' if len(found) > 3 else ''}."


def _overview_rows(variant: VariantResults) -> Iterator[list[str]]:
    name = "  " * _depth(variant) + variant.name
    if variant.changes and not variant.is_paired:
        name += f" {UNPAIRED}"
    if not variant.players:
        yield [name, "no games yet", *[""] * 5]
    for place, wins in enumerate(variant.players):
        score = wins.by(Measure.SCORE)
        has_score = not variant.score_is_win or score in variant.changes
        yield [
            name if place == 0 else "",
            wording.player(wins, variant.stored),
            *(_cell(variant, wins), _change_cell(variant, wins)),
            *(_cell(variant, score) if has_score else "", _change_cell(variant, score)),
            f"{variant.figures[score].deals:,}",
        ]


def _depth(variant: VariantResults) -> int:
    return 0 if variant.baseline is None else 1 + _depth(variant.baseline)


def by_seat(variant: VariantResults) -> TextTable:
    """Win rate and score for each strategy, in every seat and in each."""
    stored = variant.stored
    if stored.is_solitaire:
        figures = variant.players
    else:
        figures = [
            Figure(Measure.FIRSTS, name, seat=seat, role=role, table=table)
            for table in stored.tables
            for name in (table if len(table) == 2 else [None])
            for seat, role in [(None, None), *product(stored.sides, [None]), *product([None], ROLES)]
            if seat is None or table == variant.table or len(table) == 1
        ]
    rows = [
        [
            wording.company(wins),
            wording.player(wins._replace(strategy=None), stored).replace("a player", "any"),
            _cell(variant, wins),
            _cell(variant, score) if not variant.score_is_win else "",
            f"{variant.figures[score].deals:,}",
        ]
        for wins in figures
        if (score := wins.by(Measure.SCORE)) in variant.figures
    ]
    head = ["Strategy", "Seat", "Wins %", "Score", "Deals"]
    return TextTable(head, rows, 2).flattened().trimmed() if stored.is_solitaire else _grouped(head, rows)


def _grouped(head: list[str], rows: list[list[str]]) -> TextTable:
    """With each first label only where it starts."""
    shown = ["" if above[0] == row[0] else row[0] for above, row in pairwise([[""], *rows])]
    return TextTable(head, [[name, *row[1:]] for name, row in zip(shown, rows, strict=True)], 2)


def details(variant: VariantResults) -> list[TextTable]:
    """The score lines and the contracts, with their changes; and the challengers of a field."""
    found = []
    for title, columns in (
        ("Score line", {Measure.LINE: "Mean", Measure.LINE_RATE: "In % of games"}),
        ("Contract", {Measure.CONTRACT: "% of contracts"}),
    ):
        figures = [each for each in variant.of(next(iter(columns))) if each.table == variant.table]
        rows = [
            [wording.company(figure), str(figure.name)]
            + [cell(variant, figure.by(each)) for each in columns for cell in (_cell, _change_cell)]
            for figure in sorted(figures, key=wording.company)
        ]
        head = ["Strategy", title, *(name for each in columns.values() for name in (each, "Change"))]
        found.append(_grouped(head, rows).trimmed())
    return [table for table in (*found, _challengers(variant)) if table.rows]


def _challengers(variant: VariantResults) -> TextTable:
    leads = variant.of(Measure.FIELD_LEAD)
    best = max(leads, key=lambda each: leads[each].value, default=Figure(Measure.FIELD_LEAD)).strategy
    rows = [
        [str(each.strategy), _cell(variant, each), _cell(variant, each.by(Measure.FIELD_MARGIN))]
        for each in sorted(leads, key=lambda each: -leads[each].value)
        if each.opponent == best
    ]
    return TextTable([f"Against {variant.stored.field}, less {best}", "Wins %", "Score"], rows)


def crosstable(variant: VariantResults, measure: Measure = Measure.AHEAD) -> TextTable:
    """Each strategy against each other, best first."""
    names = list(dict.fromkeys([*variant.ratings, *variant.stored.strategies]))
    rows = [[name, *(_cell(variant, Figure(measure, name, other)) for other in names)] for name in names]
    if measure is not Measure.AHEAD:
        return TextTable(["Score margin over", *names], rows)
    rows = [[*row, _cell(variant, Figure(Measure.RATING, row[0]))] for row in rows]
    return TextTable(["% ahead of", *names, "Elo"], rows)


def ratings(rated: Mapping[str, Estimate]) -> TextTable:
    rows = [[name, interval(rating, Measure.RATING, signed=True)] for name, rating in rated.items()]
    return TextTable(["Strategy", "Elo"], rows)


def design(variants: Sequence[VariantResults]) -> TextTable:
    """The measures of each variant's design. Void and capped games show only where there are some."""
    rows = [[variant.name, *(_design_cell(variant, each) for each in wording.DESIGN)] for variant in variants]
    return TextTable(["Variant", *(name for name, _ in wording.DESIGN.values())], rows).trimmed()


def _design_cell(variant: VariantResults, measure: Measure) -> str:
    figure = Figure(measure, table=None if measure is Measure.SKILL_GAIN else variant.table)
    if measure is Measure.GAMES_TO_TELL and variant.games_to_tell:
        figure = variant.games_to_tell
    found = variant.figures.get(figure)
    is_idle = measure in (Measure.VOID, Measure.CAPPED) and not (found and found.value)
    return "" if is_idle or (measure is Measure.SPREAD and variant.score_is_win) else _cell(variant, figure)


def _cell(variant: VariantResults, figure: Figure) -> str:
    if figure not in variant.figures:
        return ""
    signed = figure.measure in (Measure.MARGIN, Measure.RATING, Measure.FIELD_LEAD, Measure.FIELD_MARGIN)
    text = interval(variant.figures[figure], figure.measure, signed)
    return text + (FOUND if figure in variant.found_edges else "")


def _change_cell(variant: VariantResults, figure: Figure) -> str:
    if figure not in variant.changes:
        return ""
    text = interval(variant.changes[figure], figure.measure, signed=True)
    return text + (FOUND if figure in variant.found_changes else "")
