"""list, new, check, diff and completion, as typed."""

import json
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
from manual import ROOT, trionfi
from playing import rules_of

from trionfi.desk.changes import changes
from trionfi.desk.checking import check_rules
from trionfi.engine.rules.inheritance.files import shipped_variants
from trionfi.engine.rules.load import load_rules


@pytest.fixture(autouse=True)
def _in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "command", ["--help", "list", "explain french-tarot", "check hearts", "diff war whist"]
)
def test_the_light_commands_import_nothing_heavy(command):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "trionfi", *command.split()],
        capture_output=True,
        text=True,
    )
    imported = {row.split("|")[-1].strip() for row in done.stderr.splitlines()}
    assert done.returncode == 0 and "typer" in imported
    assert imported.isdisjoint({"ray", "numba", "numpy", "pyarrow", "duckdb", "scipy", "matplotlib", "rich"})


def test_version():
    assert trionfi("--version") == (0, f"trionfi {metadata.version('trionfi')}\n")


def test_list_names_variants_decks_and_strategies():
    lists = json.loads(trionfi("list", "--json")[1])
    assert list(lists["variants"]) == shipped_variants() and lists["variants"]["oh-hell"] == "Oh Hell"
    assert lists["decks"]["piquet"] == "32 cards, ace high."
    assert {"random", "greedy", "rollout", "ismcts", "optimal"} <= set(lists["strategies"])
    assert trionfi("list", "decks")[1].splitlines()[0] == "Decks"


@pytest.mark.parametrize("parent", shipped_variants())
@pytest.mark.slow
def test_a_starter_is_its_parent_also_with_every_line_uncommented(parent):
    assert trionfi("new", "ours", "--from", parent)[0] == 0
    assert load_rules("ours").program == rules_of(parent).program
    head, rest = Path("ours.rules").read_text("utf-8").split("extends:")
    deck = re.search(r"(?s)\[deck\].*?\n\n", rest)[0]  # there these two add to what is inherited
    rest = rest.replace(deck, re.sub(r"(?m)^# (extra|remove):.*\n", "", deck))
    rest = re.sub(r"(?m)^# (?!An example)", "", rest)
    Path("ours.rules").write_text(f"{head}extends:{rest}", encoding="utf-8")
    ours = load_rules("ours")
    assert str(check_rules(ours)).partition("; recorded, but")[0] == "ok, 1 example holds"
    assert "have the same rules" in changes(rules_of(parent), ours)


def test_new_finds_its_parents_from_another_folder_and_overwrites_nothing():
    Path("my base.rules").write_text("extends: tarocchi-must-trump")
    assert trionfi("new", "club/Zoé's #1", "--from", "my base.rules+tarocchi-free-lead")[0] == 0
    rules = load_rules("club/Zoé's #1.rules")
    assert rules.title == "Zoé's #1"
    assert rules.program == load_rules("tarocchi-must-trump+tarocchi-free-lead").program
    code, output = trionfi("new", "my base", "--from", "war")
    assert code == 1 and "already exists" in output
    assert Path("my base.rules").read_text() == "extends: tarocchi-must-trump"


def test_new_keeps_settings_given_after_the_parents_name():
    assert trionfi("new", "ours", "--from", "beat-the-devil:piles=9,cover.wild=aces")[0] == 0
    assert load_rules("ours").program == load_rules("beat-the-devil:piles=9,wild=aces").program


def test_new_writes_nothing_for_an_unknown_parent():
    code, output = trionfi("new", "ours", "--from", "harts")
    assert (code, list(Path().iterdir())) == (1, []) and "`hearts`" in output


def test_check_goes_on_after_a_bad_file_and_puts_errors_on_stderr():
    Path("bad.rules").write_text("extends: war\n[battle]\nface dwon: \x1b[31m3")
    done = subprocess.run(
        [sys.executable, "-m", "trionfi", "check", "bad.rules", "war"], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (1, "war: ok\n")
    assert done.stderr.startswith("bad.rules:3:") and "\x1b" not in done.stderr


def test_check_runs_the_worked_tricks_and_scores():
    for variant in ("tarocchi", ROOT / "variants/examples/french-tarot-scores.rules"):
        assert trionfi("check", variant) == (0, f"{variant}: ok, 5 examples hold\n")


@pytest.mark.parametrize(
    ("text", "idle"),
    [
        ("extends: whist\n[tricks]\nagain: must play led suit", ["follow", "again"]),
        ("extends: whist\n[tricks]\nlate: must play kings when trick number > 13", ["late"]),
        ("extends: whist\n[tricks]\nties: last wins", ["ties"]),
        ("extends: whist\n[score]\nhuge: tricks won > 13", ["huge"]),
        ("extends: whist\n[points]\nkings: 3", ["kings"]),
        ("extends: simple-pairs\n[cover]\nroyal: match 2 kings", ["royal"]),
        ("extends: whist\n[tricks]\nruff: must play trumps when suit is set", []),
    ],
)
def test_quick_games_find_the_rules_without_effect(text, idle):
    Path("ours.rules").write_text(text)
    code, output = trionfi("check", "ours.rules", "--deals", "100")
    assert (code, re.findall("warning: `(.+?)`", output)) == (0, idle)


def test_quick_games_find_a_score_that_only_sometimes_divides_by_zero():
    Path("ours.rules").write_text("extends: whist\n[score]\nscore: 10 / tricks won")
    assert trionfi("check", "ours.rules")[0] == 0
    code, output = trionfi("check", "ours.rules", "--play")
    assert code == 1 and "zero" in output and "ours.rules:3" in output


def test_diff_shows_the_lines_and_the_sentences():
    assert trionfi("diff", "beat-the-devil", "beat-the-devil-nine")[1].splitlines() == [
        *("- beat-the-devil", "+ beat-the-devil-nine", "", "[cover]", "- piles: 8", "+ piles: 9", ""),
        *("At the table", "- There may be up to 8 piles.", "+ There may be up to 9 piles."),
    ]
    assert "do not see the same deals" in trionfi("diff", "beat-the-devil", "beat-the-devil-knights")[1]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["explain"]),
        ("check wh", ["whist", "whim.rules"]),
        ("explain hearts+wa", ["hearts+war"]),
        ("play war -s r", ["random", "rollout"]),
        ("run war wa", ["war"]),
        ("run war -s gr", ["greedy"]),
    ],
)
def test_the_shell_completes(typed, offered):
    Path("whim.rules").touch()
    asking = {"_TRIONFI_COMPLETE": "complete_bash", "COMP_WORDS": f"trionfi {typed}"}
    environment = {**os.environ, **asking, "COMP_CWORD": str(len(typed.split()))}
    done = subprocess.run([sys.executable, "-m", "trionfi"], env=environment, capture_output=True, text=True)
    assert done.stdout.split() == offered


def test_a_terminal_without_unicode_still_gets_the_sheet():
    command = [sys.executable, "-m", "trionfi", "explain", "french-tarot"]
    done = subprocess.run(command, env={**os.environ, "PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert done.returncode == 0 and b"the highest total wins." in done.stdout


def test_check_and_explain_say_when_a_bonus_is_not_added_to_the_score():
    Path("ours.rules").write_text("extends: spades\n[score]\nbonus: 10 * won last trick")
    assert trionfi("check", "ours")[1] == "ours: ok; recorded, but not part of the score: `bonus`\n"
    assert "only noted" in " ".join(trionfi("explain", "ours")[1].split())
    assert trionfi("check", "ours", "--set", "score=inherited + bonus")[1] == "ours: ok\n"


def test_a_colon_between_settings_is_mended_with_a_comma():
    code, output = trionfi("check", "oh-hell:hook=off:hands=3")
    assert code == 1 and "Write `hook=off,hands=3`." in output
    assert trionfi("check", "oh-hell:hook=off,hands=3")[0] == 0
    assert trionfi("check", "oh-hell:score=(0: (if bid = 0 then 5 else 0), else: 1) by tricks won")[0] == 0


@pytest.mark.parametrize("command", ["run", "check", "summary"])
def test_the_usage_marks_a_list_once(command):
    assert trionfi(command, "--help")[1].splitlines()[0].count("...") == 1
