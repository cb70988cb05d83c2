"""A plugin's results belong to the code and data that played them, wherever it plays."""

import os
import pickle
import pickletools
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from playing import play

from trionfi import TrionfiError, instinct, strategy
from trionfi.engine.play.batch import Table
from trionfi.engine.rules.load import load_rules
from trionfi.runner.notebook import run
from trionfi.runner.plans import plugins
from trionfi.runner.plans.plugins import pack, pack_function

PLUGIN = """
from {helper} import PLACE

def pick(view, shift=0):
    return view.moves[PLACE + shift]
"""


# Ways for a bot to come by its number K, which lies in the file that is named.
HERE = "from pathlib import Path\nHERE = Path(__file__).parent\n"
BOT = "\ndef bot(view):\n    return view.moves[{}]\n"
LATE_FILE = HERE + BOT.format("int((HERE / 'data' / 'k.txt').read_text())")
WAYS = {
    "import": ("helper.py", "from helper import K" + BOT.format("K")),
    "in the body": ("helper.py", "def bot(view):\n    import helper\n    return view.moves[helper.K]"),
    "importlib": ("helper.py", "import importlib" + BOT.format("importlib.import_module('helper').K")),
    "namespace": ("parts/helper.py", "from parts.helper import K" + BOT.format("K")),
    "own path": (
        "../lib/helper.py",
        HERE
        + "import sys\nsys.path.insert(0, str(HERE.parent / 'lib'))\nimport helper"
        + BOT.format("helper.K"),
    ),
    "by location": (
        "helper.py",
        HERE + "from importlib import util\nspec = util.spec_from_file_location('h', HERE / 'helper.py')\n"
        "h = util.module_from_spec(spec)\nspec.loader.exec_module(h)" + BOT.format("h.K"),
    ),
    "file": ("k.txt", HERE + "K = int((HERE / 'k.txt').read_text())" + BOT.format("K")),
    "file in play": ("data/k.txt", LATE_FILE),
}


def write(folder, way, number):
    name, source = WAYS[way]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / "bot.py").write_text(source)
    (folder / name).write_text(f"K = {number:2}" if name.endswith(".py") else f"{number:2}")
    os.utime(folder / name, (1e9, 1e9))  # neither size nor date shows an edit


def scores(*strategies, deals=4, **options):
    results = run("whist", strategies, deals=deals, **{"workers": 0} | options)
    assert not results.failures
    return results.table()["score"].to_pylist()


def first(view):
    return view.moves[0]


def last(view):
    return view.moves[-1]


@pytest.fixture(scope="module", autouse=True)
def bytecode_is_cached():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", False)
        yield


@pytest.mark.parametrize("way", WAYS)
def test_two_plugins_keep_their_own_helpers_of_one_name(here, way):
    write(here / "a/bot", way, 0)
    write(here / "b/bot", way, -1)
    path = list(sys.path)
    assert scores("a/bot/bot.py:bot", "b/bot/bot.py:bot") == scores(first, last) != scores(first) * 2
    assert "helper" not in sys.modules and sys.path == path


@pytest.mark.parametrize("way", WAYS)
def test_an_edit_is_played_and_never_mixed_with_what_came_before(here, way):
    write(here / "own", way, 0)
    scores("own/bot.py:bot", deals=2, out="out")
    assert scores("own/bot.py:bot", out="out") == scores(first)
    write(here / "own", way, -1)
    with pytest.raises(
        TrionfiError, match=f"{WAYS[way][0]}, which the strategy own/bot.py:bot uses, has changed"
    ):
        scores("own/bot.py:bot", out="out")
    assert scores("own/bot.py:bot", out="other") == scores(last) != scores(first)


@pytest.mark.parametrize("way", WAYS)
def test_it_plays_the_same_where_its_files_are_not(here, way):
    write(here / "gone/own", way, -1)
    sent = pickle.dumps(pack("gone/own/bot.py:bot", None)[1])
    assert "pathlib" not in {argument for _, argument, _ in pickletools.genops(sent)}
    shutil.rmtree(here / "gone")
    assert moves_of(pickle.loads(sent).unpack().player) == moves_of(last)
    assert not list(Path(tempfile.gettempdir()).glob(f"trionfi-plugins-*/*{here}"))


def moves_of(player):
    if callable(player):
        played = play("whist", 2, player, record=True)
    else:
        played = Table(load_rules("whist"), [player] * 4, 1).play(0, 2, record=True)
    return played.move_rows["move"][0].tolist()


def test_a_changed_file_gets_a_folder_of_its_own_however_the_plugin_is_named(here):
    for spec in ("bot.py:bot", "bot:bot"):
        for number, same in ((0, first), (-1, last)):
            write(here, "file", number)
            assert scores(spec) == scores(same)


def test_declared_files_and_those_in_the_working_folder_travel(here, monkeypatch):
    (here / "work/bots/model").mkdir(parents=True)
    monkeypatch.chdir(here / "work")
    Path("bots/model/a.bin").write_text("-2")
    Path("shift.txt").write_text("1")
    Path("bots/bot.py").write_text(
        f"{HERE}from trionfi import strategy\n@strategy(files='mod*')\ndef bot(view, shift=''):\n"
        "    return view.moves[int(next(HERE.glob('m*/*')).read_text()) + int(Path(shift).read_text())]"
    )
    _, packed = pack("bots/bot.py:bot:shift=shift.txt", None)
    assert "model/a.bin" in packed.ingredients
    Path("bots/model/a.bin").unlink()
    with pytest.raises(TrionfiError, match=r"declares `mod\*`, and .* has no such file"):
        pack("bots/bot.py:bot", None)
    monkeypatch.chdir(here)
    shutil.rmtree("work")
    assert moves_of(packed.unpack().player) == moves_of(last)
    assert Path.cwd() == here


def test_a_file_too_large_to_send_has_to_be_there(here, monkeypatch):
    write(here, "file", -1)
    (here / "k.txt").write_text("-1" + " " * 1000)
    monkeypatch.setattr(plugins, "MOST_SENT", 1000)
    _, packed = pack("bot.py:bot", None)
    (here / "bot.py").unlink()
    assert moves_of(packed.unpack().player) == moves_of(last)
    (here / "k.txt").write_text("0")
    with pytest.raises(TrionfiError, match=r"k\.txt, which is absent or differs here"):
        packed.unpack()


def test_a_file_that_changes_during_a_run_ends_the_pairing(here):
    (here / "k.txt").write_text("0")
    (here / "bot.py").write_text(
        "import os\ndef bot(view):\n    if os.path.exists('new') and view.history:\n"
        "        os.replace('new', 'k.txt')\n"
        "    with open('k.txt') as file:\n        return view.moves[int(file.read())]"
    )
    (here / "new").write_text("-1")
    (failure,) = run("whist", "bot.py:bot", deals=2, workers=0).failures
    assert "read k.txt, which has changed since the run began" in failure


def test_a_log_that_it_writes_is_no_ingredient(here):
    (here / "bot.py").write_text("with open('log.txt', 'a+') as log:\n    log.write('.')" + BOT.format(0))
    scores("bot.py:bot", deals=2, out="out")
    assert scores("bot.py:bot", out="out") == scores(first)


def test_the_versions_of_the_packages_that_it_imports_count(here, monkeypatch):
    site = here / "site-packages"
    (site / "brain-1.dist-info").mkdir(parents=True)
    (site / "brain-1.dist-info/top_level.txt").write_text("brain\n")
    (site / "brain-1.dist-info/METADATA").write_text("Name: brain\nVersion: 1.0\n")
    (site / "brain.py").write_text("")
    monkeypatch.syspath_prepend(site)
    (here / "bot.py").write_text("import brain" + BOT.format(0))
    scores("bot.py:bot", out="out")
    _, packed = pack("bot.py:bot", None)
    (site / "brain-1.dist-info/METADATA").write_text("Name: brain\nVersion: 2.0\n")
    with pytest.raises(TrionfiError, match=r"the package brain, .* was 1\.0, and is now 2\.0"):
        scores("bot.py:bot", out="out")
    with pytest.raises(TrionfiError, match=r"uses brain 1\.0, and a worker has 2\.0"):
        packed.unpack()


def test_a_function_plays_as_its_modules_stand_in_memory(here, monkeypatch):
    (here / "live_helper.py").write_text("K = 0")
    (here / "live.py").write_text(
        "import live_helper\nclass Bot:\n"
        "    def __call__(self, view):\n        return view.moves[live_helper.K]"
    )
    monkeypatch.syspath_prepend(here)
    import live

    assert scores(live.Bot) == scores(first)
    live.live_helper.K = -1
    assert scores(live.Bot) == scores(last)


def test_a_function_whose_module_cannot_be_pickled_is_taken_from_its_files(here, monkeypatch):
    (here / "locked.py").write_text(
        "import threading, pathlib\nLOCK, K = threading.Lock(), int(pathlib.Path('k.txt').read_text())"
        + BOT.format("LOCK and K")
    )
    (here / "k.txt").write_text("0")
    monkeypatch.syspath_prepend(here)
    import locked

    assert scores(locked.bot) == scores(first)
    (here / "k.txt").write_text("-1")
    assert scores(locked.bot) == scores(last)


SCRIPT = """
import enum
from trionfi.runner.plans.plugins import pack_function

LIKED = {"ace", "king", "queen", "jack", "ten"}

class Mood(enum.Enum):
    CALM = 1

class Bot:
    mood = Mood.CALM
    def __call__(self, view):
        return view.moves[view.name(view.moves[0]) in {"a", "b", "c", "d"}]

def fussy(view):
    return view.moves[-(view.name(view.moves[0]) in LIKED)]

for _ in range(2):
    print(*(pack_function("bot", each)[1].source_hash for each in (Bot, fussy)))
    LIKED.add("nine")
"""


def test_an_unchanged_class_or_set_has_the_same_hash_in_every_process(here):
    (here / "script.py").write_text(SCRIPT)
    one, other = (
        subprocess.check_output(
            [sys.executable, "script.py"], env=os.environ | {"PYTHONHASHSEED": seed}
        ).split()
        for seed in "12"
    )
    assert one == other and one[0] == one[2] and one[1] != one[3]


def test_a_function_that_asks_instinct_can_be_sent_and_compiled(here):
    def duck(view):
        return instinct(view)

    assert pickle.loads(pack_function("duck", duck)[1].pickled).body.__globals__["instinct"] is instinct
    assert moves_of(pack_function("duck", strategy(compiled=True)(duck))[0]) == moves_of(duck)


def test_a_run_of_the_first_release_replays_and_goes_on(here, trionfi):
    """`first-release/` is a real run of these files. Never make it anew to pass a test."""
    shutil.copytree(Path(__file__).parent / "first-release", "results")
    write(here / "a", "import", 0)
    write(here / "b", "file", -1)
    (stored,) = Path("results").iterdir()
    assert "This agrees" in trionfi("replay", stored, 1).out
    command = "run", "whist", "-s", "a/bot.py:bot", "-s", "b/bot.py:bot", "--workers", 0, "--deals"
    again = trionfi(*command, 2)
    assert "played already" in again.err and "If k.txt changed since" in again.err
    assert "played already" in trionfi(*command, 2).err
    assert trionfi(*command, 4, "--out", stored).status == 0
    assert scores("a/bot.py:bot", "b/bot.py:bot", out=stored) == scores(first, last)
    write(here / "b", "file", 0)
    assert "k.txt, which" in trionfi(*command, 4, "--out", stored).err
    assert "Played 4 games" in trionfi(*command, 2).err


def test_editing_a_module_that_a_plugin_imports_edits_the_plugin(here):
    (here / "mine.py").write_text(PLUGIN.format(helper="edited_helper"))
    (here / "edited_helper.py").write_text("PLACE = 0\n")
    before = pack("mine.py:pick", None)[1].source_hash
    (here / "unrelated.py").write_text("")
    assert pack("mine.py:pick", None)[1].source_hash == before
    (here / "edited_helper.py").write_text("PLACE = -1\n")
    assert pack("mine.py:pick", None)[1].source_hash != before


def test_an_entry_point_loads_where_it_is_not_installed(here, monkeypatch):
    installed = here / "installed"
    (installed / "bots-1.0.dist-info").mkdir(parents=True)
    (installed / "bots-1.0.dist-info/METADATA").write_text("Name: bots\nVersion: 1.0\n")
    (installed / "bots-1.0.dist-info/entry_points.txt").write_text("[trionfi.strategies]\nace = bots:pick\n")
    (installed / "bots.py").write_text(PLUGIN.format(helper="bots_helper"))
    (installed / "bots_helper.py").write_text("PLACE = 0\n")
    monkeypatch.syspath_prepend(installed)
    _, packed = pack("ace:shift=-1", None)
    shutil.rmtree(installed)

    player = packed.unpack().player
    assert (player.spec, player.options, player.strategy.name) == ("ace:shift=-1", {"shift": -1}, "pick")


@pytest.mark.parametrize("workers", [0, None])
def test_a_notebooks_function_plays_as_the_same_code_in_a_file_does(here, workers):
    def made(place):
        return strategy(lambda view: view.moves[place])

    def scores(player):
        return run("tarocchi", [player, "random"], deals=20, workers=workers).table()["score"]

    (here / "mine.py").write_text("def last(view):\n    return view.moves[-1]\n")
    assert scores(made(-1)) == scores("mine.py:last")
    assert scores(made(0)) != scores("mine.py:last")  # so the earlier results were not taken for its own


def test_a_file_that_a_plugin_leaves_open_is_written_out_when_the_command_ends(desk):
    (desk.folder / "noting.py").write_text(
        "log = open('log.txt', 'w')\ndef bot(view):\n    log.write('.')\n    return view.moves[0]\n"
    )
    desk.run("beat-the-devil", "-s", "noting.py:bot", "--deals", "3", "--workers", "0", "--out", "out")
    assert len((desk.folder / "log.txt").read_text()) == sum(desk.rows("out")["moves"].to_pylist()) > 0
