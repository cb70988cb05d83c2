"""The public Python names, and `trionfi solve`."""

import copy
import json
import pickle
import shlex
import subprocess
import sys

import pytest

import trionfi as api


def test_every_public_name_can_be_imported():
    assert {"load", "Game", "solve", "run", "open_results", "strategy", "View"} <= set(api.__all__)
    assert all(getattr(api, name) is not None for name in api.__all__)


def test_the_names_are_listed_without_importing_what_they_need():
    code = "import sys, trionfi; print(*dir(trionfi), *sys.modules)"
    words = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "solve_deals" in words
    assert not words & {"Path", "TYPE_CHECKING", "numba", "numpy", "ray", "trionfi.api"}


def test_a_game_stepped_by_hand_is_the_game_that_a_tournament_plays(tmp_path):
    game = api.Game("spades", seed=3, deal=5)
    while not game.is_over:
        game.play(game.choose("greedy"))
    api.run("spades", "greedy", deals=6, seed=3, out=tmp_path, workers=0)
    rows = api.open_results(tmp_path).table().to_pylist()[-4:]
    assert [(row["deal"], row["score"], row["outcome"]) for row in rows] == [
        (5, *each) for each in zip(game.scores, game.outcomes, strict=True)
    ]
    with pytest.raises(api.IllegalMoveError):
        game.play("ace of spades")


@pytest.mark.parametrize("twin_of", [copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize(("variant", "moves"), [("whist", 0), ("oh-hell", 50), ("beat-the-devil", 3)])
def test_a_copy_of_a_game_goes_its_own_way(twin_of, variant, moves):
    def played(game, most=10_000):
        made = []
        while not game.is_over and len(made) < most:
            made.append(game.choose("random"))
            game.play(made[-1])
        return made, game.scores, game.results

    whole, *ending = played(api.Game(variant, seed=2, deal=1))
    game = api.Game(variant, seed=2, deal=1)
    played(game, moves)
    twin = twin_of(game)
    assert played(twin) == (whole[moves:], *ending)
    assert played(game) == (whole[moves:], *ending)
    assert twin_of(game).is_over


def test_solve_takes_a_name_or_loaded_rules():
    assert api.solve(api.load("beat-the-devil", piles=9)) == api.solve("beat-the-devil-nine")


def test_solve_says_the_whole_of_why_not():
    with pytest.raises(api.UnsolvableError) as raised:
        api.solve("hearts")
    assert str(raised.value) == "hearts cannot be solved exactly, because it is not a cover patience"


def test_solve_prints_json(trionfi):
    chances = json.loads(trionfi("solve", "beat-the-devil", "--set", "piles=9", "--json").out)
    assert (chances["best"], chances["random"]) == pytest.approx((0.275251779, 0.269597006), abs=1e-9)
    assert chances["worst"] < chances["random"]


def test_solve_gives_a_command_that_runs_instead(trionfi, tmp_path):
    refusal = trionfi("solve", "simple-pairs", "--set", "pairs=match 2 with neighbouring ranks")
    assert (refusal.status, refusal.out) == (1, "") and "too many of its cards" in refusal.err
    words = shlex.split(refusal.err.splitlines()[-1])
    assert trionfi(*words[1:], "--workers", "0", "--out", tmp_path).status == 0


def test_asking_another_strategy_leaves_a_class_its_memory():
    counts = []

    class Counting:
        calls = 0

        def __call__(self, view):
            self.calls += 1
            counts.append(self.calls)
            return view.moves[0]

    game = api.Game("beat-the-devil")
    for _ in range(5):
        game.choose("random")
        game.play(game.choose(Counting))
    assert counts == [1, 2, 3, 4, 5]


def test_a_run_says_how_many_games_were_capped(trionfi, tmp_path):
    printed = trionfi("run", "war", "--set", "most rounds=1", "--deals", "50", "--out", tmp_path).out
    assert "Games stopped at a cap, and scored as they stood: 100" in printed


# In its 40th move it keeps Numba's compiler busy for a second, as translating a variant does.
COMPILING = """
import itertools, time
from numba.core.compiler_lock import global_compiler_lock

moves = itertools.count(1)

def bot(view):
    if next(moves) == 40:
        with global_compiler_lock:
            time.sleep(1)
    return view.moves[0]
"""


@pytest.fixture
def compiling(tmp_path):
    (tmp_path / "compiling.py").write_text(COMPILING)
    return f"{tmp_path / 'compiling.py'}:bot"


def test_compiling_is_not_taken_for_a_slow_move(compiling, tmp_path):
    results = api.run("beat-the-devil", compiling, deals=50, timeout=0.5, workers=0, out=tmp_path / "out")
    assert results.failures == []


def test_compiling_is_not_taken_for_the_cost_of_a_deal(trionfi, compiling, tmp_path):
    words = "-s", compiling, "--deals", 2000, "--workers", 0, "--out", tmp_path / "out", "--dry-run", "--json"
    # They take under a second. A second for every few dozen deals would make it a minute.
    assert json.loads(trionfi("run", "beat-the-devil", *words).out)["seconds"] < 15
