"""`trionfi run` without Ray."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pyarrow.compute as pc
import pytest
from runs import SHAKY, finish, wait_until, with_own_disk


def test_it_ends_with_a_table_and_says_where_the_results_are(desk):
    done = desk.run("beat-the-devil", "beat-the-devil-nine", "--deals", "2k")
    out = re.search(r"Results are in (results/\S+)", done.stdout)[1]
    games = desk.rows(out)
    assert set(games["strategy"].to_pylist()) == {"random"}
    assert f"{100 * pc.mean(games['outcome'][:2000]).as_py():.1f}" in done.stdout
    assert "±" in done.stdout
    assert "Ray" not in done.stderr


def test_a_plan_is_estimated_and_then_played(desk):
    plans = desk.folder / "plans"
    plans.mkdir()
    (plans / "ours.rules").write_text("extends: tarocchi-must-trump\n")
    (plans / "loud.py").write_text("print('hello')\ndef first(view):\n    return view.moves[0]\n")
    (plans / "plan.toml").write_text(
        'variants = ["*.rules"]\nstrategies = ["loud.py:first", "random"]\ndeals = 5\nout = "out"\n'
        '[[sweep]]\nvariants = ["beat-the-devil"]\nvary = { piles = "7..9" }\n'
    )
    words = "plans/plan.toml", "--deals", "2000", "--json"
    estimate = json.loads(desk.run(*words, "--dry-run").stdout)
    assert (estimate["variants"], estimate["pairings"], estimate["games"]) == (4, 7, 8 * 2000)
    assert not (plans / "out").exists()

    assert json.loads(desk.run(*words).stdout)["out"] == "plans/out"
    assert desk.rows("plans/out").num_rows == (2 * 4 + 6) * 2000
    size = sum(file.stat().st_size for file in plans.glob("out/games/*"))
    assert size / 2 < estimate["bytes"] < size * 2
    again = desk.run_here(*words[:-1], "--dry-run")
    assert "16,000, of which 16,000 are played" in again and "under a second" in again


def test_a_terminal_shows_a_bar_with_the_rate_and_the_time_left(desk):
    screen, terminal = pty.openpty()
    words = [sys.executable, "-m", "trionfi", "run", "tarocchi", "--deals", "1e9", "--workers", "0"]
    with subprocess.Popen(
        words, cwd=desk.folder, stderr=terminal, env=desk.env | {"TERM": "xterm"}
    ) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while b" left" not in shown:
                shown += os.read(screen, 4096)
        process.terminate()
    os.close(screen)
    assert re.search(r"━.* of 1,000,000,000 games, [\d,]+ a second, .* left", shown.decode(errors="ignore"))
    assert process.returncode == 130


def test_hostile_names_stay_text(desk):
    names = ['it\'s "ours"', "[red]<script>=1+1", "\x1b[2J.."]
    for name in names:
        (desk.folder / f"{name}.rules").write_text("extends: beat-the-devil\n")
    done = desk.run(*(f"{name}.rules" for name in names), "--deals", "10")
    [out] = (desk.folder / "results").iterdir()
    assert re.fullmatch(r"it-s-ours-and-2-more-\w+", out.name)
    assert desk.rows(out)["variant"].unique().to_pylist() == names
    assert all(re.fullmatch(r"[\w-]+\.parquet", file.name) for file in out.glob("games/*"))
    assert names[0] in done.stdout and names[1] in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["tarocchi", "--deals", "lots"], "not a number of deals"),
        (["tarocchi", "--workers", "-1"], "cannot be -1 workers"),
        (["tarocchi", "plan.toml"], "on its own"),
        (["missing.toml"], "cannot read missing.toml"),
        (["tarocchi", "--out", "shaky.py"], "cannot write results to shaky.py"),
        (["tarocchi", "--out", "ftp://x/y"], "s3://BUCKET/PREFIX"),
    ],
)
def test_bad_input_gets_a_message(desk, trionfi, here, words, cause):
    answer = trionfi("run", *words)
    assert answer.status == 1 and cause in answer.err
    assert "Traceback" not in answer.err
    assert not (desk.folder / "results").exists()


@pytest.mark.parametrize(
    ("fault", "options", "said"),
    [
        ("error", [], "division by zero"),
        ("illegal", ["--workers", "0"], "legal"),
        ("exit", ["--workers", "0"], "SystemExit"),
        ("spin", ["--workers", "0", "--timeout", "3"], "made no move for 3 s"),
    ],
)
def test_a_failure_is_reported_with_a_command_that_reproduces_it(desk, undisturbed, fault, options, said):
    desk.cue(fault)
    stderr = desk.run(*SHAKY, *options, "--out", "out", status=3).stderr
    deal = int(re.search(r"--only-deal (\d+)", stderr)[1])
    assert all(part in stderr for part in (said, "shaky.py:shaky", "beat-the-devil", f"deal {deal}"))
    assert desk.rows("out") == undisturbed[: 3000 + deal]
    assert said in desk.record("out")["variants"][0]["pairings"][1]["failure"]

    again = desk.follow(stderr, "To see it again", status=1).stderr
    assert said in again and f"deal {deal}" in again


def test_a_plugin_that_kills_its_process_does_not_sink_a_short_run(desk, undisturbed):
    desk.cue("kill")
    stderr = desk.run(*SHAKY, "--out", "out", status=3).stderr
    assert "shaky.py:shaky in beat-the-devil died 3 times" in stderr
    assert desk.rows("out")[:3000] == undisturbed[:3000]
    desk.follow(stderr, "To see it again", status=-9)


def test_a_second_writer_is_refused(desk, undisturbed):
    desk.cue("pause")
    first = desk.start(*SHAKY, "--workers", "0", "--out", "out")
    wait_until(desk.struck)
    assert "another run is writing to out" in desk.run_here("war", "--seed", "7", "--out", "out", status=1)
    desk.calm()
    finish(first)
    assert desk.rows("out") == undisturbed


def test_a_full_disk_stops_the_run_and_the_same_command_finishes_it(desk):
    (desk.folder / "disk").mkdir()
    small = with_own_disk(desk.folder / "disk", size="400k")
    if not small:
        pytest.skip("this system lets no user mount a disk")
    words = "beat-the-devil:piles=7", "tarocchi", "--deals", "100k", "--workers", "0", "--out"
    keep = ["sh", "-c", '"$@"; status=$?; cp -r disk/out kept; exit $status', "sh"]
    stderr = finish(desk.start(*words, "disk/out", before=small + keep), status=1).stderr
    assert "No space left on device" in stderr
    kept = desk.rows("kept")

    (desk.folder / "kept").rename(desk.folder / "disk/out")
    desk.follow(stderr, "go on with")
    desk.run_here(*words, "whole")
    whole = desk.rows("whole")
    assert desk.rows("disk/out") == whole
    # Where a shard ends goes by the clock. Of each variant, the first deals were kept.
    assert 0 < kept.num_rows < whole.num_rows
    for name in words[:2]:
        some, every = (table.filter(pc.field("variant") == name) for table in (kept, whole))
        assert some == every[: some.num_rows]
