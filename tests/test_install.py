"""Installed outside the checkout, from a wheel and from a git URL, it runs the main job."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).parents[1]
MAIN_JOB = ["beat-the-devil", "beat-the-devil-nine", "tarocchi", "tarocchi-must-trump"]


def call(*words, cwd=None):
    done = subprocess.run(list(map(str, words)), cwd=cwd, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository of the files that git would keep, as they are now."""
    folder = tmp_path_factory.mktemp("clone")
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split(
        "\0"
    ):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    call("git", "init", "-q", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call(
        "git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-qm", "All", cwd=folder
    )
    return folder


@pytest.mark.parametrize(("source", "workers"), [("wheel", 2), ("git", 0)])
@pytest.mark.slow
def test_an_installed_copy_runs_the_main_job(clone, tmp_path, source, workers):
    # The new environment borrows this one's libraries, but not its editable trionfi, which needs a .pth file.
    venv.create(tmp_path / "env", symlinks=True)
    python, packages = tmp_path / "env/bin/python", next(tmp_path.glob("env/lib/*/site-packages"))
    libraries = {
        sysconfig.get_path("purelib"),
        *(path for path in sys.path if path.endswith("site-packages")),
    }
    (packages / "borrowed.pth").write_text("\n".join(libraries))
    offline = ("--python", python, "--offline", "--no-build-isolation", "--no-cache", "--no-config")
    what = f"git+{clone.as_uri()}"
    if source == "wheel":
        call(find_uv_bin(), "build", "--wheel", "--out-dir", tmp_path, *offline, clone)
        (what,) = tmp_path.glob("*.whl")
    call(find_uv_bin(), "pip", "install", "--no-deps", *offline, what)

    installed = {path.relative_to(packages / "trionfi").as_posix() for path in packages.glob("trionfi/**/*")}
    folders = ("desk", "engine", "grammar", "runner", "strategies", "variants", "workbench/static")
    assert set(call("git", "ls-files", *folders, cwd=clone).split()) <= installed
    command = tmp_path / "env/bin/trionfi"
    printed = call(
        command, "run", *MAIN_JOB, "--deals", "2000", "--workers", workers, "--out", "out", cwd=tmp_path
    )
    assert all(name in printed for name in MAIN_JOB) and "±" in printed
    assert len(json.loads((tmp_path / "out/run.json").read_text())["variants"]) == 4
