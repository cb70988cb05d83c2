"""Ctrl-C at awkward moments, very wide rows, and commands that other shells can read."""

import os
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from runs import PATIENCE, finish

import trionfi as api
from trionfi.runner.backends import ray_pool, ray_session
from trionfi.runner.plans.shell import shell_line

# Presses Ctrl-C in the middle of an import, and makes another error of it, as compiled libraries do.
PRESSER = """
import os, signal, sys

class Presser:
    def find_spec(self, name, *_):
        if name == {module!r} and ({in_child} == any("child" in word for word in sys.orig_argv)):
            sys.meta_path.remove(self)
            try:
                os.killpg(0, signal.SIGINT)
                sum(range(1000))
            except KeyboardInterrupt:
                raise ImportError("initialization failed")

sys.meta_path.insert(0, Presser())
"""


@pytest.mark.parametrize(
    ("module", "in_child", "options"),
    [
        ("typer", False, []),
        ("numba", True, ["-s", "shaky.py:shaky"]),
        ("ray._raylet", False, ["--workers", "1"]),
    ],
)
def test_ctrl_c_while_starting_gives_no_traceback(desk, module, in_child, options):
    (desk.cues / "sitecustomize.py").write_text(PRESSER.format(module=module, in_child=in_child))
    desk.env |= {"PYTHONPATH": str(desk.cues)}
    process = desk.start("whist", "--deals", "1e9", *options)
    assert "Traceback" not in finish(process, status=130).stderr


def test_ctrl_c_in_a_finaliser_is_not_lost():
    script = """
import signal, time
from trionfi.interrupts import watch_for_interrupts
watch_for_interrupts()
class Pressed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)
try:
    Pressed()
    time.sleep(10)
except KeyboardInterrupt:
    print("stopped")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE)
    assert (done.stdout, done.stderr) == ("stopped\n", "")


def test_wide_rows_are_held_fewer_at_a_time(here):
    text = "extends: whist\n[score]\n" + "".join(f"l{number}: {number}\n" for number in range(900))
    results = api.run(api.rules_from_text(text, "wide"), deals=5000, workers=0, out="out")
    footers = [pq.read_metadata(file) for file in here.glob("out/games/*")]
    groups = [footer.row_group(at) for footer in footers for at in range(footer.num_row_groups)]
    assert max(group.num_rows * group.num_columns * 8 for group in groups) < 64 << 20
    assert results.dataset().to_table(["line_l899"])[0].to_pylist() == [899] * 20_000


def test_an_address_is_not_announced_when_another_ray_is_in_use(monkeypatch):
    said = []
    monkeypatch.setattr(ray_session, "is_running", lambda: True)
    monkeypatch.setattr(ray_pool, "Pool", lambda *_: open(os.devnull))  # noqa: PTH123, SIM115
    for level in ("info", "warning"):
        monkeypatch.setattr(ray_pool.log, level, lambda text, *words: said.append(text % words))
    with ray_pool.ray_pool(None, "127.0.0.1:1"):
        (notice,) = said
    assert "already uses a Ray" in notice and "ray.shutdown()" in notice


def test_commands_are_quoted_for_the_systems_shell():
    words = ["run", "tarocchi*", r"C:\cards\ours.rules", "my games\\", 'game="A"', "it's"]
    expected = r'''run "tarocchi*" C:\cards\ours.rules "my games\\" "game=""A""" "it's"'''
    assert shell_line(words, is_windows=True) == expected
    assert shell_line(words[:2], is_windows=False) == "run 'tarocchi*'"
