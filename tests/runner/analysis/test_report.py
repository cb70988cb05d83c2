"""The report, in real Chromium, on a wide screen and on a phone."""

import csv
import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from chromium import launched
from synthetic import TEAMS, Made, alone, partnerships, write_run

SKILLS = {"random": 0, "greedy": 4, "ismcts:sims=200": 6}
WIDE, PHONE = 1280, 375


@pytest.fixture(scope="module")
def browser():
    yield from launched("MAP * ~NOTFOUND")


@pytest.fixture
def open_report(browser, trionfi):
    """Opens a run's report, and checks what every report must get right."""
    page = browser.new_page()
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.on("request", lambda request: requests.append(request.url))

    def open_report(run, *options):
        written = trionfi("report", run, *options)
        assert (written.status, written.err) == (0, "")
        page.goto((run / "report.html").as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        for width in (WIDE, PHONE):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width
            assert page.evaluate(UNREADABLE_TEXT) == []
        assert complaints == []
        assert len(requests) == 1  # the page itself
        return page

    yield open_report
    page.close()


UNREADABLE_TEXT = """[...document.querySelectorAll('svg text')].filter(text => {
    const box = text.getBoundingClientRect(), chart = text.ownerSVGElement.getBoundingClientRect();
    const size = parseFloat(getComputedStyle(text).fontSize) * text.ownerSVGElement.getScreenCTM().a;
    return size < 9 || box.left < chart.left - 1 || box.right > chart.right + 1;
}).map(text => text.textContent)"""


def headings(page):
    return page.locator("h2").all_inner_texts()


def test_one_variant(open_report, tmp_path):
    made = Made("tarocchi", partnerships(np.random.default_rng(0), SKILLS), TEAMS, {"rules": "each: 15\n"})
    page = open_report(write_run(tmp_path, [made], commands=["trionfi run tarocchi --seed 7"]))
    assert headings(page) == [
        "Verdict",
        "Findings",
        "Results",
        "Strategies",
        "Scores",
        "Design",
        "Rules",
        "Repeat this run",
    ]
    assert "ismcts:sims=200 finishes ahead of greedy" in page.inner_text("#findings li")
    assert page.inner_text("#rules pre").strip() == "each: 15"
    assert page.inner_text("#repeat pre") == "trionfi run tarocchi --seed 7"
    best, _, worst = (
        [int(part) for part in colour[4:-1].split(",")]
        for colour in page.locator("#heat-map td").evaluate_all(
            "all => all.map(td => td.style.backgroundColor)"
        )
    )
    assert best[2] > best[0] and worst[0] > worst[2]  # blue for the strong, red for the weak


@pytest.mark.slow
def test_200_variants(open_report, tmp_path):
    random = np.random.default_rng(0)
    variants = []
    for each in range(5, 25):
        for bonus in range(10):
            varied = {"each": str(each), "bonus": str(bonus)}
            record = {
                "base": "grid",
                "varied": varied,
                "rules": f"players: 4\neach: {each}\nbonus: {bonus}\n",
            }
            games = partnerships(random, {"random": 0, "greedy": each / 5}, edge=bonus, deals=100)
            variants.append(Made(f"grid:each={each},bonus={bonus}", games, TEAMS, record))
    page = open_report(write_run(tmp_path, variants))
    assert headings(page)[:5] == ["Verdict", "Findings", "Sweeps", "Results", "Strategies"]
    assert page.locator("#heat-map tbody tr").count() == page.locator("#rules pre").count() == 200
    assert page.locator("#sweeps svg").count() == 6  # wins and scores: two strategies and the dealer
    assert page.locator("#sweeps svg").first.locator("[id*=PolyCollection]").count() == 10  # a band a curve
    assert page.locator("#rules ins").last.inner_text().split() == ["each:", "24", "bonus:", "9"]
    page.reload()
    assert page.evaluate("document.documentElement.scrollHeight") < 12 * 800  # screens, on the phone


def test_a_run_that_has_barely_begun(open_report, tmp_path):
    variants = [Made("begun", [alone([0], planned=100)]), Made("waiting", [alone([], planned=100)])]
    page = open_report(write_run(tmp_path, variants))
    assert "holds 1 of 200 games" in page.inner_text(".caution")
    assert "Nothing stands clear of chance" in page.inner_text("#findings")


AWKWARD = ["<script>", "=1+1", "[red]", 'it\'s "ours"/..', "$\\frac$ {{ 1 }}", "_塔罗"]


def test_names_stay_text(open_report, trionfi, tmp_path):
    random = np.random.default_rng(0)
    skills = {name: 2 * place for place, name in enumerate(AWKWARD)}
    variants = [
        Made(
            name,
            partnerships(random, skills, edge=place, deals=40),
            TEAMS,
            {"title": name, "rules": f"</pre>{name}\x1b[2J", "base": "<b>", "varied": {"<i>": name}},
        )
        for place, name in enumerate(AWKWARD)
    ]
    run = write_run(tmp_path / "it's [red]*" / "variant=x", variants, commands=AWKWARD)
    charts = tmp_path / "charts"

    page = open_report(run, "--charts", charts)
    assert page.locator("script, b, i").count() == 0
    assert page.locator("#heat-map tbody th").all_inner_texts() == AWKWARD
    assert set(AWKWARD) <= set(page.locator("#strategies svg text").all_text_contents())

    files = {path for path in tmp_path.rglob("*") if path.is_file() and run not in path.parents}
    assert {path.parent for path in files} == {charts}
    assert len(files) == page.locator("svg").count()
    assert all(ElementTree.parse(path).getroot().tag.endswith("svg") for path in files)

    text = trionfi("summary", run).out
    assert all(f"\n{name}: 1,200 games" in f"\n{text}" for name in AWKWARD)
    assert [each["name"] for each in json.loads(trionfi("summary", run, "--json").out)["variants"]] == AWKWARD

    in_a_spreadsheet = {"'=1+1" if name == "=1+1" else name for name in AWKWARD}
    rows = list(csv.DictReader(io.StringIO(trionfi("summary", run, "--csv").out)))
    assert {row["variant"] for row in rows} == {row["strategy"] for row in rows} == in_a_spreadsheet | {""}
    listed = trionfi("query", run, "SELECT DISTINCT variant FROM games", "--csv").out
    assert {row["variant"] for row in csv.DictReader(io.StringIO(listed))} == in_a_spreadsheet
    assert "[red]" in trionfi("query", run, "SELECT DISTINCT strategy FROM games").out


def test_a_name_cannot_steer_the_terminal(trionfi, tmp_path):
    run = write_run(tmp_path, [Made("\x1b[2Jv", [alone([1, 0], "\x1b]0;s\x07")])])
    for arguments in (["summary"], ["summary", "--csv"], ["query", "FROM games"]):
        printed = trionfi(arguments[0], run, *arguments[1:]).out
        assert "\x1b" not in printed
        assert "\\x1b[2Jv" in printed
