"""`trionfi compare`: what one variant changes in another."""

import json
import shutil
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from trionfi.base.problems import mistake
from trionfi.base.text import printable
from trionfi.commands import options
from trionfi.commands.options import complete_variant, plan_of, with_venue
from trionfi.commands.playing import ending_with, playing, show
from trionfi.commands.train import Budget, Parent, read_parent
from trionfi.runner.plans.plan import Plan, Venue
from trionfi.runner.plans.shell import shell_line
from trionfi.runner.plans.values import read_count

if TYPE_CHECKING:
    from trionfi.runner.analysis.stored import StoredVariant


@with_venue
def compare(
    first: Annotated[
        str, typer.Argument(metavar="A", help="The game as it is.", autocompletion=complete_variant)
    ],
    second: Annotated[
        str,
        typer.Argument(metavar="B", help="The game with the house rule.", autocompletion=complete_variant),
    ],
    strategies: options.Strategies = None,
    deals: options.Deals = None,
    seed: options.Seed = None,
    settings: options.Settings = None,
    precision: options.Precision = None,
    paired: options.Paired = False,
    *,
    venue: Venue,
    self_play: options.SelfPlay = False,
    example: Annotated[
        bool, typer.Option("--example", help="Also show a deal on which the rule mattered.")
    ] = False,
    less_luck: options.LessLuck = False,
    trainings: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=2, max=100, help="Train N players for each variant, and let those play."
        ),
    ] = None,
    budget: Budget = None,
    parent: Parent = None,
    as_json: options.AsJson = False,
) -> None:
    """Play two variants on the same deals, and say what the second changes."""
    from trionfi.desk.changes import changes
    from trionfi.engine.rules.differences import differences
    from trionfi.engine.rules.load import load_rules
    from trionfi.runner.analysis.summary import summarise_pair
    from trionfi.runner.analysis.terminal import comparison
    from trionfi.runner.replay import parting
    from trionfi.runner.tournament import run_tournament

    plan = plan_of(Plan((first, second)), settings, strategies=strategies, deals=deals, seed=seed)
    plan = plan.given(self_play=self_play, paired=paired, precision=precision)
    before, after = (load_rules(spec, plan.settings) for spec in plan.variants)
    if (before.name, before.text) == (after.name, after.text):
        mend = f"To try another value of a line, write it after the name: {first}:NAME=VALUE"
        raise mistake(None, f"`{first}` and `{second}` are the same variant", mend)

    if trainings:
        from trionfi.runner.training.comparing import compare_trained

        if strategies or precision or paired or venue.fresh or self_play or example or less_luck:
            others = "-s, --precision, --paired, --fresh, --self-play, --example or --less-luck"
            raise mistake(None, f"--trainings cannot go with {others}")
        lessons = None if budget is None else read_count(budget)
        with playing():
            trained = compare_trained((before, after), plan, trainings, lessons, read_parent(parent), venue)
        told = f"{changes(before, after)}\n\n{trained}\n\nThe players and their games are in {trained.out}"
        print(json.dumps(trained.as_dict(), indent=1) if as_json else printable(told))
        return
    if budget or parent:
        raise mistake(None, "--budget and --from go with --trainings", "For example: --trainings 5")

    with playing():
        results = run_tournament(plan, venue)
    with ending_with(results.failures):
        summary = summarise_pair(results.location, (before.name, before.text), (after.name, after.text))
        baseline, variant = (each.stored for each in summary.variants)
        if as_json:
            answer: dict[str, Any] = {
                "out": str(results.location),
                "rules": list(map(asdict, differences(before, after))),
            }
            if example:
                found = parting(baseline, variant)
                answer["example"] = found and asdict(found)
            show(summary, comparison, answer, less_luck)
        else:
            print(printable(changes(before, after)), end="\n\n")
            show(summary, comparison, None, less_luck)
            if example:
                print(f"\n{_example(baseline, variant)}")
            print(printable(f"\nResults are in {results.location}"))


def _example(baseline: "StoredVariant", variant: "StoredVariant") -> str:
    from trionfi.runner.analysis.terminal import side_by_side
    from trionfi.runner.replay import parting

    found = parting(baseline, variant)
    if found is None:
        why = "every game came out the same" if variant.shares_deals_with(baseline) else "their decks differ"
        return f"There is no deal to show, as {why}."
    names, width = [baseline.name, variant.name], min(120, shutil.get_terminal_size().columns)
    games = side_by_side(names, [found.before, found.after], found.parts_at, width)
    which = variant.name, str(found.deal), "--lineup", str(found.lineup)
    whole = shell_line(["trionfi", "replay", str(variant.run.location), *which])
    heading = f"Deal {found.deal} ({', '.join(found.strategies)}), from just before the two games part:"
    return printable(f"{heading}\n\n{games}\n\nThe whole game: {whole}")
