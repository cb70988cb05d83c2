"""The Ray that `trionfi run` starts for itself."""

import ipaddress
import logging
import os
import signal
import socket
import subprocess
import sys

import psutil
import pytest
from runs import PATIENCE, SHAKY, finish, is_alive, rows, shadow_libraries, wait_until

from trionfi.runner.backends import ray_session
from trionfi.runner.driving import crew
from trionfi.runner.notebook import run

ON_RAY = (*SHAKY, "--workers", "2", "--out", "out")

# Loaded by every Python process. It notes each address used, and blocks any that is not this machine's.
SPY = """
import os, socket, sys

def note(kind, what):
    with open(os.environ["SPY_LOG"], "a") as log:
        print(kind, what, file=log)

def spy(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    note("host", host)
    if host not in (None, "localhost", "127.0.0.1", "::1", socket.gethostname()):
        raise OSError("blocked by the test")

note("process", " ".join(sys.orig_argv[:4]))
sys.addaudithook(spy)
"""

# It has imported Ray with settings of its own, has one core, and finds a helper through sys.path.
NOTEBOOK = """
import os, sys
os.environ.update(RAY_AUTH_MODE="disabled", RAY_AUTH_TOKEN="its own")
import ray, trionfi
from ray._private import ray_constants
from trionfi.runner.driving import crew
from trionfi.runner.backends import choice

sys.path.append("lib")
import helper

crew.is_worth_ray, crew._TRIAL_SECONDS = lambda seconds: True, -1
choice.os.sched_getaffinity = lambda process: {0}
folder, inside = os.getcwd(), []

def settings():
    mode = ray._raylet.get_authentication_mode()
    return mode, ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV, ray_constants.ENABLE_RAY_CLUSTER

def token():
    return ray._raylet.AuthenticationTokenLoader.instance().get_raw_token(ignore_auth_mode=True)

def play(driver, backend, *more, play=crew.Driver.play, **options):
    play(driver, backend, *more, **options)
    if ray.is_initialized():
        inside.append((settings(), backend.workers))

def first(view):
    assert os.getcwd() == folder
    return helper.pick(view.moves)

before, own_token, crew.Driver.play = settings(), token(), play
results = trionfi.run("beat-the-devil", first, deals=20)
assert not results.failures
assert inside == [((ray._raylet.AuthenticationMode.TOKEN, False, False), 1)], inside
assert settings() == before
assert token() == own_token
"""


def test_one_seed_gives_the_same_rows_with_0_1_and_2_workers(here):
    """With --precision, which must stop at the same deals; and twice in one process, as in a notebook."""
    home, variants = os.environ.get("HOME"), ["beat-the-devil", "tarocchi", "hearts-no-pass"]
    for workers in (0, 1, 2):
        run(variants, ["random", "greedy"], precision=0.008, seed=11, workers=workers, out=f"{workers}")
    assert rows("0").num_rows > 100_000
    assert rows("0") == rows("1") == rows("2")
    assert os.environ.get("HOME") == home and "RAY_AUTH_TOKEN" not in os.environ


@pytest.mark.slow
def test_a_long_job_moves_to_ray_by_itself(here, monkeypatch, caplog):
    monkeypatch.setattr(crew, "is_worth_ray", lambda seconds: seconds > 0)
    monkeypatch.setattr(crew, "_TRIAL_SECONDS", 0)
    caplog.set_level("INFO", "trionfi")
    monkeypatch.setattr(logging.getLogger("trionfi"), "propagate", True)
    table = run("beat-the-devil", deals=300_000).table()
    assert "Starting Ray." in caplog.messages
    assert table["deal"].to_pylist() == [*range(300_000)]


@pytest.mark.slow
def test_a_notebooks_modules_and_settings_suit_it_and_are_left_as_they_were(here):
    (here / "lib").mkdir()
    (here / "lib/helper.py").write_text("def pick(moves):\n    return moves[0]\n")
    shadow_libraries(here)
    words = [sys.executable, "-P", "-c", NOTEBOOK]
    done = subprocess.run(words, capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(("quota", "cpus"), [(0, 1), (3, 3), (64, 4)])
def test_it_takes_the_cpus_that_it_may_use_and_at_least_one(monkeypatch, quota, cpus):
    monkeypatch.setattr("ray._private.utils.get_num_cpus", lambda: quota)
    monkeypatch.setattr(ray_session, "cores", lambda: 4)
    assert ray_session._usable_cpus() == cpus


@pytest.mark.slow
def test_its_death_stops_the_run_with_the_command_that_goes_on(desk, undisturbed):
    desk.cue("pause")
    driver = desk.start(*SHAKY, "--workers", "1", "--out", "out")
    wait_until(desk.struck)
    family = driver.children(recursive=True)
    next(process for process in family if process.name() == "raylet").kill()
    stderr = finish(driver, status=1).stderr
    assert "Ray has stopped" in stderr and "Traceback" not in stderr
    assert "To go on:\n    trionfi run beat-the-devil" in stderr
    assert not any(map(is_alive, family))
    desk.calm()
    desk.run_here(*SHAKY, "--workers", "0", "--out", "out")
    assert desk.rows("out") == undisturbed


def test_it_keeps_to_loopback_and_ctrl_c_leaves_nothing_running(desk, undisturbed):
    (desk.cues / "sitecustomize.py").write_text(SPY)
    desk.env |= {"PYTHONPATH": str(desk.cues), "SPY_LOG": str(desk.cues / "spied")}
    desk.cue("pause")
    driver = desk.start(*ON_RAY)
    wait_until(lambda: desk.struck() and list(desk.folder.glob("out/games/*")))
    family = driver.children(recursive=True)
    assert {"raylet", "gcs_server"} <= {process.name() for process in family}
    pids = {process.pid for process in (driver, *family)}
    sockets = [each for each in psutil.net_connections() if each.pid in pids]
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) >= 4
    for address in {end.ip for each in sockets for end in (each.laddr, each.raddr) if end}:
        assert ipaddress.ip_address(address.removeprefix("::ffff:")).is_loopback

    os.killpg(driver.pid, signal.SIGINT)  # as a terminal does
    stderr = finish(driver, status=130).stderr
    assert "Traceback" not in stderr
    assert not any(map(is_alive, family))
    spied = (desk.cues / "spied").read_text().splitlines()
    assert any("agent.py" in line for line in spied)
    assert not any("dashboard.py" in line for line in spied)  # the process that would look for a cloud
    hosts = {line.split()[1] for line in spied if line.startswith("host")}
    assert hosts <= {"None", "localhost", "127.0.0.1", "::1", socket.gethostname()}

    assert 0 < desk.rows("out").num_rows < undisturbed.num_rows
    desk.calm()
    assert "Going on from" in desk.follow(stderr, "To go on").stderr
    assert desk.rows("out") == undisturbed


@pytest.mark.slow
def test_kill_9_leaves_nothing_running_and_the_run_can_go_on(desk, undisturbed):
    desk.cue("pause")
    driver = desk.start(*ON_RAY)
    wait_until(lambda: desk.struck() and list(desk.folder.glob("out/games/*")))
    family = driver.children(recursive=True)
    driver.kill()
    wait_until(lambda: not any(map(is_alive, family)), seconds=30)
    desk.calm()
    desk.run_here(*SHAKY, "--workers", "0", "--out", "out")
    assert desk.rows("out") == undisturbed


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux's limit on a file's size")
@pytest.mark.slow
def test_a_worker_that_cannot_write_stops_the_run(desk, undisturbed):
    desk.cue("quota")
    stderr = desk.run(*ON_RAY, status=1).stderr
    assert "cannot write results to out" in stderr
    assert "Traceback" not in stderr
    desk.calm()
    desk.run_here(*SHAKY, "--workers", "0", "--out", "out")
    assert desk.rows("out") == undisturbed
