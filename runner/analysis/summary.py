"""The summary of some runs: every figure with its 95% interval, also as JSON and CSV."""

import io
import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

from trionfi.runner.analysis import wording
from trionfi.runner.analysis.baselines import choose_baselines
from trionfi.runner.analysis.estimates import estimate
from trionfi.runner.analysis.exports import json_ready, write_csv
from trionfi.runner.analysis.figures import Figure, Measure
from trionfi.runner.analysis.findings import findings, headlines
from trionfi.runner.analysis.intervals import Estimate
from trionfi.runner.analysis.results import VariantResults
from trionfi.runner.analysis.stored import StoredRun, StoredVariant, find_variant, open_run, variants_of
from trionfi.runner.analysis.verdict import verdict
from trionfi.runner.storage.location import Location, Where

_Row = dict[str, Any]
_ESTIMATE_COLUMNS = ("value", "low", "high", "deals")
_WHOSE, _DETAILS = Figure._fields[:6], Figure._fields[6:]
_CSV_COLUMNS = ["variant", "baseline", *_WHOSE, *_ESTIMATE_COLUMNS, "found", "paired", "partial", *_DETAILS]


@dataclass(frozen=True)
class Summary:
    """What some runs show. Variants that share a baseline follow it."""

    runs: list[StoredRun]
    variants: list[VariantResults]
    ratings: dict[str, Estimate]  # over all variants, best first

    @property
    def partial(self) -> bool:
        return any(run.partial for run in self.runs)

    @property
    def cautions(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notes = list(dict.fromkeys(note for run in self.runs for note in wording.shortcomings(run)))
        if any(run.record.precision is not None for run in self.runs):
            notes.append(
                "The run could stop early (--precision), so its intervals are widened to stay valid."
            )
        return [*notes, *wording.random_bidding(self.variants)]

    @property
    def verdict(self) -> list[str]:
        """A few sentences on what the rules change, the largest change first."""
        return verdict(self.variants)

    @property
    def findings(self) -> list[str]:
        """Sentences, the most telling first."""
        return [*chain.from_iterable(findings(self.variants))]

    def digest(self, most: int) -> tuple[list[str], list[str]]:
        """What to tell first, with up to `most` findings; and the findings that this leaves."""
        chief, repeats = findings(self.variants)
        return chief[:most] + headlines(self.variants, self.ratings), chief[most:] + repeats

    def as_dict(self) -> dict[str, Any]:
        """The summary as plain data, laid out as docs/statistics.md describes."""
        return {
            "partial": self.partial,
            "runs": [_run_data(run) for run in self.runs],
            "cautions": self.cautions,
            "verdict": self.verdict,
            "findings": self.findings,
            "ratings": list(self._overall_rows()),
            "variants": [_variant_data(variant) for variant in self.variants],
        }

    def as_json(self) -> str:
        return json.dumps(self.as_dict(), indent=1, allow_nan=False)

    def as_csv(self) -> str:
        """One row a figure, and one for each change from a baseline."""
        rows = list(self._overall_rows())
        for variant in self.variants:
            rows += [{"variant": variant.name, **row} for row in _figure_rows(variant)]
            if variant.baseline is not None:
                names = {"variant": variant.name, "baseline": variant.baseline.name}
                rows += [{**names, **row, "paired": variant.is_paired} for row in _change_rows(variant)]
        for row in rows:
            if "table" in row:  # a reader who picks rows by their measure must not meet these unawares
                row |= {"measure": f"table_{row['measure']}", "table": " and ".join(row["table"])}
        text = io.StringIO()
        filled = (row | {"partial": self.partial} for row in rows)
        write_csv(text, _CSV_COLUMNS, ([row.get(name) for name in _CSV_COLUMNS] for row in filled))
        return text.getvalue()

    def _overall_rows(self) -> Iterator[_Row]:
        return (_row(Figure(Measure.RATING, name), rating) for name, rating in self.ratings.items())


def summarise(locations: Where | Iterable[Where], baseline: str | None = None) -> Summary:
    """Summarise one run or several, finished or not.

    With `baseline`, every variant is compared with the one of that name. Otherwise each is compared
    with the first of its sweep, deck or game.
    """
    given = [locations] if isinstance(locations, Location | str | os.PathLike) else locations
    runs = list({run.location.root: run for run in map(open_run, given)}.values())
    variants = variants_of(runs)
    fixed = None if baseline is None else find_variant(baseline, variants)
    return Summary(runs, *estimate(choose_baselines(variants, fixed)))


def summarise_pair(where: Where, before: tuple[str, str], after: tuple[str, str]) -> Summary:
    """Two variants of a run and nothing else, the second against the first. Each is a name and its rules."""
    run = open_run(where)
    variants = variants_of([run])
    first, second = (_played_as(*each, variants) for each in (before, after))
    return Summary([run], *estimate({first: None, second: first}))


def _played_as(name: str, rules: str, variants: list[StoredVariant]) -> StoredVariant:
    """A run renames a variant whose name is taken, so the text decides."""
    alike = [variant for variant in variants if variant.record.rules == rules]
    return next((variant for variant in alike if variant.name == name), alike[-1])


def _run_data(run: StoredRun) -> _Row:
    return {
        "location": str(run.location),
        "seed": run.record.seed,
        **({"given_deals": run.record.deals_file} if run.record.given_deals else {}),
        "games": run.games,
        "planned_games": run.planned_games,
        "precision": run.record.precision,
        "failures": run.record.failures,
        "commands": run.record.commands,
    }


def _variant_data(variant: VariantResults) -> _Row:
    stored, figures, changes = variant.stored, list(_figure_rows(variant)), list(_change_rows(variant))
    return {
        "name": variant.name,
        "title": stored.record.title,
        "run": str(stored.run.location),
        "varied": stored.record.varied,
        "strategies": stored.strategies,
        "deals": stored.deals,
        "games": stored.games,
        "figures": [row for row in figures if "table" not in row],
        "baseline": variant.baseline.name if variant.baseline else None,
        "paired": variant.is_paired if variant.baseline else None,
        "changes": [row for row in changes if "table" not in row],
        "table_figures": [row for row in figures if "table" in row],
        "table_changes": [row for row in changes if "table" in row],
    }


def _figure_rows(variant: VariantResults) -> Iterator[_Row]:
    for figure, found in variant.figures.items():
        yield _row(figure, found) | {"found": figure in variant.found_edges}


def _change_rows(variant: VariantResults) -> Iterator[_Row]:
    for figure, change in variant.changes.items():
        yield _row(figure, change) | {
            "found": figure in variant.found_changes,
            "text": wording.change(variant, figure),
        }


def _row(figure: Figure, found: Estimate) -> _Row:
    numbers = {name: json_ready(getattr(found, name)) for name in _ESTIMATE_COLUMNS}
    whose = {name: getattr(figure, name) for name in _WHOSE} | {"measure": figure.measure.value}
    details = {"table": list(figure.table), "name": figure.name} if figure.table else {}
    return whose | numbers | details
