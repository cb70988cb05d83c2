"""A variant plays the same games once it has been translated to machine code."""

import os
import random
import time

import numpy as np
import pytest
from playing import rules_of

from trionfi.engine.machine.loader import Loaded, load_program
from trionfi.engine.native.deferred import Deferred
from trionfi.engine.native.routines import Routine
from trionfi.engine.play.batch import Table
from trionfi.engine.play.errors import PlayError
from trionfi.engine.rules.inheritance.files import shipped_variants
from trionfi.engine.rules.load import load_rules
from trionfi.strategies.loading import load_strategy

# Between them: long and short sets, many kinds of choice, and tricks with places and without.
FEW = [
    "klondike",
    "spider",
    "old-maid",
    "cribbage",
    "schnapsen",
    "french-tarot",
    "spades",
    "war",
]
# A patience in which positions recur and one in which none can; shuffles in play; and a ladder.
FEW_UNWATCHED = ["klondike", "golf", "crazy-eights:until=off", "bridge"]
COUNTING = """
players: 2
deck: standard
[places]
stock: face down
[counters]
sum: 3
[deal]
each: 4
rest: stock
[turns]
rounds: 3
draw: may move top(stock) to hand
"""


@pytest.fixture
def both(monkeypatch):
    """Plays interpreted, and then translated."""
    monkeypatch.setattr(Loaded, "spend", lambda *_: None)

    def play(rules, deals, record=True):
        load_program.cache_clear()
        for is_translated in (False, True):
            if is_translated:
                load_program(rules).speed_up(is_unwatched=not record)
            try:
                yield Table(rules, [load_strategy("random")] * rules.players, 1).play(0, deals, record)
            except PlayError as error:
                yield str(error)

    return play


def assert_same(slow, quick):
    for column in ("score", "lines", "moves", "choices", "ended", "length"):
        np.testing.assert_array_equal(getattr(slow, column), getattr(quick, column))
    np.testing.assert_equal(slow.move_rows, quick.move_rows)


@pytest.mark.parametrize("variant", shipped_variants() if os.environ.get("TRIONFI_LONG") else FEW)
@pytest.mark.slow
def test_shipped_games(both, variant):
    assert_same(*both(load_rules(variant), 30))


@pytest.mark.parametrize("variant", shipped_variants() if os.environ.get("TRIONFI_LONG") else FEW_UNWATCHED)
def test_shipped_games_between_random_seats_with_nothing_recorded(both, variant):
    rules = load_rules(variant)
    if not rules.program.table:
        pytest.skip("only games with places have such a translation")
    assert_same(*both(rules, 100, record=False))


def random_number(chance, depth):
    if not depth:
        return chance.choice(["count(hand of hearts)", "face value(hand)", "0.5", "3", "count(lowest(hand))"])
    a, b, c = (random_number(chance, depth - 1) for _ in range(3))
    forms = [f"({a} {sign} {b})" for sign in "+-*"] + [f"{name}({a}, {b})" for name in ("min", "max")]
    forms += [f"(if {a} {sign} {b} then {c} else {a})" for sign in "<="]
    return chance.choice([*forms, f"(if {b} > 0 then {a} / {b} else {c})", f"remainder({a}, 7)"])


def test_random_arithmetic(both):
    chance = random.Random(1)
    lines = "".join(f"line {letter}: {random_number(chance, 3)}\n" for letter in "bcdefghijklm")
    assert_same(*both(rules_of(f"{COUNTING}[score]\n{lines}score: line b"), 200))


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("[score]\nshare: 1 / count(hearts of hand)\nscore: if share > 1 then 1 else 0", "`share` "),
        ("odd: after draw when 1 / count(hearts of hand) > 2, add 1 to sum\n[score]\nscore: sum", "by zero"),
        ("stop: draw only when no hearts of hand\n[score]\nscore: sum", "no legal move"),
    ],
)
@pytest.mark.parametrize("record", [True, False])
def test_faults_are_the_same(both, lines, cause, record):
    slow, quick = both(rules_of(COUNTING + lines), 100, record)
    assert cause in slow
    assert quick == slow


@pytest.mark.parametrize("record", [True, False])
def test_lines_that_go_round_are_capped_at_the_same_point(both, record):
    lines = "round: when any stock, move top(stock) under stock and add 1 to sum\n[score]\nscore: sum"
    slow, quick = both(rules_of(COUNTING + lines), 1, record)
    assert slow.score.min() > 10_000
    assert_same(slow, quick)


def test_a_table_can_record_after_it_has_played_unwatched():
    rules = rules_of(COUNTING + "[score]\nscore: face value(hand)")
    table = Table(rules, [load_strategy("random")] * 2, 1)
    before = table.play(0, 5, record=True)
    table.speed_up()
    np.testing.assert_array_equal(table.play(0, 5).score, before.score)
    assert_same(before, table.play(0, 5, record=True))


def test_only_long_play_is_translated():
    loaded = Loaded(load_rules("hearts"))
    loaded.spend(0.01)
    assert not loaded.is_translated()
    loaded.spend(60)
    assert loaded.is_translated()


def test_compiling_in_the_middle_of_play_is_not_timed_as_play(monkeypatch):
    def half(number: int) -> int:
        return number // 2

    halved = Deferred(half, lambda _: False, is_cached=False)

    def even_part(number: int) -> int:
        return 2 * halved(number)

    loaded, spent = Loaded(load_rules("hearts")), []
    monkeypatch.setattr(loaded, "spend", lambda seconds, _: spent.append(seconds))
    routine, game, began = Routine(even_part, is_cached=False), loaded.new_game(), time.thread_time()
    with loaded.playing(game):
        assert routine(7) == 6
    with loaded.playing(game):
        compiled = time.thread_time()
        while time.thread_time() < compiled + 0.05:  # this stands for the play
            pass
    assert spent[0] < (compiled - began) / 2 and spent[1] >= 0.05
