import collections
import functools
import gc
import logging
import os
import signal
import sys
from types import SimpleNamespace

import pytest

from trionfi import cli, shipped_variants

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each fresh process would compile every module again
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would hand on "ignore"
gc.set_threshold(200_000, 20, 1000)  # compiling makes objects by the million, and few of them are garbage

# One worker starts with the manual, which compiles nearly everything. Meanwhile the other has these.
MANUAL = "tests/docs/test_pages.py"
UNCOMPILED = (
    *(f"tests/runner/analysis/test_{name}" for name in ("coverage", "summary", "verdict", "query", "report")),
    *(f"tests/engine/rules/test_{name}" for name in ("mistakes", "oversights")),
    *(f"tests/grammar/test_{name}" for name in ("limits", "saved_files")),
    "tests/desk/test_assistance",
)


def pytest_collection_modifyitems(items):
    """A worker takes a file at a time, for its fixtures. What is asked of every game comes last, by game."""
    games, cases = shipped_variants(), collections.Counter(item.function for item in items)

    def game_of(item):
        given = item.callspec.params.values() if cases[item.function] >= 15 else ()
        return next((each for each in given if isinstance(each, str) and each in games), "")

    items.sort(key=lambda it: (game_of(it), MANUAL not in it.nodeid, not it.nodeid.startswith(UNCOMPILED)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(game_of(item) or item.nodeid.partition("::")[0]))


@functools.cache
def compile_once():
    from trionfi.engine.play.batch import warm
    from trionfi.engine.rules.load import load_rules
    from trionfi.strategies.loading import load_strategy

    warm()
    for player in ("random", lambda view: view.moves[0]):
        for game in ("war", "beat-the-devil"):
            load_strategy(player).prepare(load_rules(game))


@pytest.fixture(scope="module", autouse=True)
def compiled(request):
    """So that no test with a deadline waits for it."""
    if not request.node.nodeid.startswith(UNCOMPILED):
        compile_once()


@pytest.fixture
def trionfi(monkeypatch, capsys):
    """Runs a command in this process, and gives its exit status and what it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["trionfi", *map(str, arguments)])
        monkeypatch.setattr(logging.getLogger("trionfi"), "handlers", [])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stopped.value.code, out=out, err=err)

    return run
