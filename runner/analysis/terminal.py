"""Summaries as plain text for the terminal."""

from collections.abc import Iterable, Sequence
from numbers import Number

from rich.cells import cell_len

from trionfi.grammar.text import printable
from trionfi.runner.analysis import sheets, words
from trionfi.runner.analysis.figures import Measure
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.sheets import Sheet
from trionfi.runner.analysis.summary import Summary

_CLOSING_VARIANTS = 30
_CLOSING_FINDINGS = 5
_FULL_FINDINGS = 20


def closing_table(summary: Summary) -> str:
    """What a run ends with: the variants side by side, and the chief findings."""
    shown = summary.variants[:_CLOSING_VARIANTS]
    table = layout(sheets.overview(shown))
    if left_out := len(summary.variants) - len(shown):
        table.append(f"… and {words.counted(left_out, 'more variant')}, which `trionfi summary` shows.")
    return _join(
        summary.cautions,
        [*table, "", *sheets.overview_key(shown)],
        _ratings(summary),
        _findings(summary, _CLOSING_FINDINGS),
    )


def full_summary(summary: Summary) -> str:
    """Every table, for each variant and over all of them."""
    return _join(
        summary.cautions,
        *(block for variant in summary.variants for block in _variant(variant)),
        _heading("All variants") if len(summary.variants) > 1 else [],
        layout(sheets.overview(summary.variants)) if len(summary.variants) > 1 else [],
        _ratings(summary) if len(summary.variants) > 1 else [],
        layout(sheets.design(summary.variants)),
        sheets.overview_key(summary.variants),
        _findings(summary, _FULL_FINDINGS),
    )


def comparison(summary: Summary) -> str:
    """Two variants side by side, and each difference in words."""
    baseline, variant = summary.variants
    deals = words.counted(min(variant.stored.deals, baseline.stored.deals), "deal")
    played = f"{deals} played by {' and '.join(variant.stored.strategies)}, {words.pairing(variant)}"
    figures = sorted(variant.changes, key=lambda figure: figure not in variant.found_changes)
    changes = [words.change(variant, figure) for figure in figures]
    return _join(
        summary.cautions,
        [*layout(sheets.overview(summary.variants)), "", *sheets.overview_key(summary.variants)],
        [f"In {variant.name} ({played}):", *_indented(changes)] if changes else [],
    )


def plain_rows(head: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A query's result, with its numbers to the right."""
    is_number = [all(isinstance(row[at], Number | None) for row in rows) for at in range(len(head))]
    return _join(_columns(head, [list(map(_plain_cell, row)) for row in rows], is_number))


def _plain_cell(cell: object) -> str:
    return "NULL" if cell is None else f"{cell:z.12g}" if isinstance(cell, float) else str(cell)


def layout(sheet: Sheet) -> list[str]:
    return _columns(sheet.head, sheet.rows, [at >= sheet.labels for at in range(len(sheet.head))])


def _columns(heads: Sequence[str], rows: Sequence[Sequence[str]], are_figures: Sequence[bool]) -> list[str]:
    """A table's lines, with its figures lined up on their ±."""
    columns = []
    for is_figure, *column in zip(are_figures, heads, *rows, strict=True):
        head, *cells = (printable(cell).replace("\n", "\\n").replace("\t", " ") for cell in column)
        cells = _line_up(cells) if is_figure else cells
        width = max(map(cell_len, [head, *cells]))
        columns.append([_pad(cell, width, left=is_figure) for cell in (head, "─" * width, *cells)])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def _line_up(cells: Sequence[str]) -> list[str]:
    tails = [cell_len(cell) - cell_len(cell.partition(" ")[0]) for cell in cells]
    longest = max(tails, default=0)
    return [cell + " " * (longest - tail) for cell, tail in zip(cells, tails, strict=True)]


def _pad(cell: str, width: int, left: bool) -> str:
    space = " " * (width - cell_len(cell))
    return space + cell if left else cell + space


def _variant(variant: VariantResults) -> list[list[str]]:
    stored = variant.stored
    heading = _heading(f"{variant.name}: {words.counted(stored.games, 'game')}")
    if not variant.figures:
        return [heading]
    blocks = [heading, layout(sheets.by_seat(variant))]
    if variant.ratings:
        blocks.append(layout(sheets.crosstable(variant)))
        if not variant.score_is_win:
            blocks.append(layout(sheets.crosstable(variant, Measure.MARGIN)))
    return blocks


def _heading(text: str) -> list[str]:
    return [text, "═" * cell_len(printable(text))]


def _ratings(summary: Summary) -> list[str]:
    return layout(sheets.ratings(summary.ratings)) if summary.ratings else []


def _findings(summary: Summary, most: int) -> list[str]:
    lines, left_out = summary.digest(most)
    if left_out:
        lines.append(f"… and {words.counted(len(left_out), 'more finding')}, which `trionfi report` lists.")
    return ["Findings", *_indented(lines)] if lines else []


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _join(*blocks: Sequence[str]) -> str:
    return printable("\n\n".join("\n".join(block) for block in blocks if block))
