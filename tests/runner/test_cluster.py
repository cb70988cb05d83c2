"""A Ray cluster of two nodes on loopback, and an S3 server."""

import json
import os
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import boto3
import psutil
import pyarrow.dataset
import pytest
from moto.server import DomainDispatcherApplication, create_backend_app
from playing import assert_near, play
from pyarrow.fs import FileSystem
from runs import SHAKY, Desk, finish, kill_tree, shadow_libraries, wait_until, with_own_disk
from small_games import GUESS
from werkzeug.serving import make_server

from trionfi.base.problems import TrionfiError
from trionfi.runner.storage import lock
from trionfi.runner.storage.location import Location

pytestmark = pytest.mark.slow

# `ray start --head` would send a usage report, so the head is trionfi's own private Ray.
HEAD = """
import json, os, sys
from trionfi.runner.backends.ray_session import private_ray
with private_ray(cpus=1) as context:
    print(context.address_info["address"], flush=True)
    print(json.dumps({k: v for k, v in os.environ.items() if k.startswith("RAY_")}), flush=True)
    sys.stdin.read()
"""
# `ray start --address` does not work on loopback only, so this adds a node as `ray.cluster_utils` does.
NODE = """
import sys
from ray._private.node import Node
from ray._private.parameter import RayParams
options = dict(num_cpus=1, num_gpus=0, object_store_memory=10**8, min_worker_port=0, max_worker_port=0)
node = Node(RayParams(gcs_address=sys.argv[1], dashboard_agent_listen_port=0, **options), head=False)
print("joined", flush=True)
sys.stdin.read()
"""
AWS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": "driver",
    "AWS_SECRET_ACCESS_KEY": "secret",
}


class Cluster:
    """Its nodes cannot see `desks`, where the system allows that, and have S3 keys of their own."""

    def __init__(self, desks):
        self.desks, self.apart = desks, with_own_disk(desks) or []
        self.env = os.environ | AWS | {"AWS_ACCESS_KEY_ID": "node"}
        self.head = self._start(["-c", HEAD], {})
        self.address = self.head.stdout.readline().strip()
        self.ray_env = json.loads(self.head.stdout.readline())

    def _start(self, words, env):
        words = [*self.apart, sys.executable, *words]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        return psutil.Popen(words, env=self.env | env, cwd="/", text=True, start_new_session=True, **pipes)

    @contextmanager
    def second_node(self, **env):
        with self._start(["-c", NODE, self.address], self.ray_env | env) as node:
            try:
                assert node.stdout.readline() == "joined\n"
                yield node
            finally:
                if node.poll() is None:
                    kill_tree(node)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("desks"))
    yield cluster
    cluster.head.communicate(timeout=60)


@pytest.fixture
def desk(cluster, tmp_path):
    desk = Desk(cluster.desks / tmp_path.name, tmp_path, cluster.ray_env | AWS)
    yield desk
    desk.clear()


@pytest.fixture
def command(cluster):
    return (*SHAKY, "--address", cluster.address, "--out", "out")


@pytest.fixture
def s3(monkeypatch):
    """The address of a run in an empty bucket, and the key and path of each upload."""
    moto, uploads = DomainDispatcherApplication(create_backend_app), []

    def serve(request, respond):
        if "partNumber" in request["QUERY_STRING"]:
            uploads.append((request["HTTP_AUTHORIZATION"].split("=")[1].split("/")[0], request["PATH_INFO"]))
        return moto(request, respond)

    for name, value in AWS.items():
        monkeypatch.setenv(name, value)
    server = make_server("127.0.0.1", 0, serve, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    host, bucket = f"127.0.0.1:{server.port}", f"cards-{server.port}"
    boto3.client("s3", endpoint_url=f"http://{host}").create_bucket(Bucket=bucket)
    yield f"s3://{bucket}/night?endpoint_override={host}&scheme=http&region=us-east-1", uploads
    server.shutdown()


def test_a_dead_worker_changes_no_row(desk, command, undisturbed):
    desk.cue("kill", once=True)
    desk.run(*command)
    assert desk.struck()
    assert desk.rows("out") == undisturbed


@pytest.mark.parametrize(
    ("fault", "said"), [("error", "division by zero"), ("spin", "made no move"), ("kill", "died 3 times")]
)
def test_a_failing_plugin_stops_only_its_own_pairing(desk, command, undisturbed, fault, said):
    desk.cue(fault)
    done = desk.run(*command, "--timeout", "3" if fault == "spin" else "60", status=3)
    assert said in done.stderr and "1 pairing failed" in done.stderr
    assert "partial" in done.stdout.lower()
    assert "(raylet)" not in done.stdout + done.stderr
    played = desk.rows("out")
    assert 3000 <= played.num_rows < 6000
    assert played == undisturbed[: played.num_rows]

    desk.calm()
    desk.follow(done.stderr, "To try again")
    assert desk.rows("out") == undisturbed
    assert desk.record("out")["variants"][0]["pairings"][1]["failure"] is None


def test_a_plugin_that_holds_the_interpreter_is_ended(desk, command, undisturbed):
    desk.cue("freeze", once=True)
    desk.run(*command, "--timeout", "3")
    assert desk.struck()
    assert desk.rows("out") == undisturbed


def test_rules_and_plugins_reach_nodes_that_cannot_see_them(desk, cluster):
    if not cluster.apart:
        pytest.skip("this system lets no user mount a disk")
    (desk.folder / "ours.rules").write_text("extends: oh-hell\nhands: 2\n")
    (desk.folder / "helped.py").write_text(
        "from shaky import due\nfrom trionfi import strategy\n\n"
        "@strategy\ndef last(view):\n    return view.moves[-1]\n"
    )
    words = "ours.rules", "-s", "helped.py:last", "--deals", "50", "--record", "moves", "--out"
    desk.run_here(*words, "here", "--workers", "0")
    desk.run(*words, "there", "--address", cluster.address)
    for table in ("games", "hands", "dealt", "moves"):
        assert desk.rows("there", table) == desk.rows("here", table)
    assert Path((desk.cues / "loaded").read_text().splitlines()[-1]).parent != desk.folder


def test_files_in_the_working_folder_hide_no_library_from_workers(desk, cluster):
    desk.folder = desk.cues  # which the nodes see
    desk.env["PYTHONSAFEPATH"] = "1"  # as for the installed command
    shadow_libraries(desk.folder)
    desk.run("war", "--deals", "5", "--address", cluster.address)


def test_workers_write_to_s3_themselves_and_a_killed_run_resumes(desk, cluster, s3, undisturbed):
    out, uploads = s3
    words = *SHAKY, "--address", cluster.address, "--out", out
    desk.cue("pause")
    first = desk.start(*words)
    wait_until(desk.struck)
    assert "another run is writing" in desk.run_here(*words, status=1)
    first.kill()
    first.wait()
    desk.calm()
    assert "±" in desk.run(*words).stdout

    filesystem, path = FileSystem.from_uri(out)
    stored = pyarrow.dataset.dataset(f"{path}/games", filesystem=filesystem).to_table()
    assert stored.combine_chunks() == undisturbed
    assert any(key == "node" and path.endswith(".games") for key, path in uploads)


def test_a_lapsed_hold_on_s3_is_taken_over_and_its_holder_told(s3, monkeypatch):
    location = Location(s3[0])
    with lock.locked(location) as check_first:
        check_first()
        monkeypatch.setattr(lock, "_LEASE_SECONDS", 0)
        with lock.locked(location), pytest.raises(TrionfiError, match="another took over"):
            check_first()


@pytest.mark.parametrize("new", [b"longer than before", b"less"])
def test_a_file_on_s3_is_read_whole_while_it_is_replaced(s3, monkeypatch, new):
    location = Location(s3[0])
    location.write("run.json", b"the old one")
    pending = [new]

    def open_and_replace(name, open_file=location.open):
        file = open_file(name)  # which notes the size
        if pending:
            location.write(name, pending.pop())
        return file

    monkeypatch.setattr(location, "open", open_and_replace)
    assert location.read("run.json") == new


def test_a_lost_node_changes_no_row(desk, cluster):
    words = "tarocchi", "-s", "shaky.py:shaky", "--deals", "2000", "--out"
    desk.run_here(*words, "calm", "--workers", "0")
    desk.cue("pause")
    with cluster.second_node() as node:
        driver = desk.start(*words, "out", "--address", cluster.address)
        wait_until(lambda: desk.struck() & {each.pid for each in node.children(recursive=True)})
        kill_tree(node)
    desk.calm()
    finish(driver)
    assert desk.rows("out") == desk.rows("calm")


def test_another_release_on_a_node_is_reported(desk, cluster, command):
    release = desk.cues / "trionfi-0.0.1.dist-info"
    release.mkdir()
    (release / "METADATA").write_text("Metadata-Version: 2.1\nName: trionfi\nVersion: 0.0.1\n")
    desk.cue("pause")  # so that the first node does not finish alone
    with cluster.second_node(PYTHONPATH=str(desk.cues)):
        stderr = desk.run(*command, status=1).stderr
    assert f"the node {socket.gethostname()} has trionfi 0.0.1" in stderr


def test_an_address_where_nothing_answers(desk):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert (
            f"no Ray cluster answers at {address}" in desk.run("war", "--address", address, status=1).stderr
        )


@pytest.mark.parametrize(
    ("grpc", "said"), [(None, "grpcio is not installed"), (os, "no Ray cluster answers")]
)
def test_what_a_ray_client_needs_is_named(trionfi, here, monkeypatch, grpc, said):
    monkeypatch.setitem(sys.modules, "grpc", grpc)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        answer = trionfi("run", "war", "--address", f"ray://127.0.0.1:{silent.getsockname()[1]}")
    assert answer.status == 1
    assert said in answer.err and "ray[client]" in answer.err and "10001" in answer.err


def test_two_nodes_share_a_training(desk, cluster):
    (desk.folder / "guess.rules").write_text(GUESS)
    words = "train", "guess", "--budget", "60k", "--out", "guess.npz", "--address", cluster.address
    subprocess.run([sys.executable, "-m", "trionfi", *words], cwd=desk.folder, env=desk.env, check=True)
    assert_near(play(GUESS, 5000, f"learned:file={desk.folder / 'guess.npz'}").score[:, 1], 5 / 6)
