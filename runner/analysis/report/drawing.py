"""Charts as SVG, drawn by Matplotlib at about the width of a phone."""

import io
import math
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from trionfi.base.text import printable
from trionfi.runner.analysis.distributions import Distribution
from trionfi.runner.analysis.intervals import Estimate, Floats

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_GREY = "#7a7a7a"
# Pale enough for dark text.
_HEAT = LinearSegmentedColormap.from_list("heat", ["#ee8866", "white", "#5aa5d6"])
_WIDTH = 4.1  # inches
_ROW_HEIGHT = 0.38
_LETTERS_ACROSS = 50
_MOST_BINS = 60
_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # a name may hold dollar signs
    "font.size": 9.5,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Chart:
    title: str
    svg: str


class Dot(NamedTuple):
    label: str
    estimate: Estimate
    text: str
    is_strong: bool = True


def dots(title: str, axis: str, rows: Sequence[Dot], scale: float) -> Chart:
    """Estimates with their intervals, one under another."""

    def draw(axes: Axes) -> None:
        for place, (_, found, _, is_strong) in enumerate(rows):
            colour = COLOURS[0] if is_strong else _GREY
            ends = np.array([found.low, found.high])
            axes.hlines(place, *np.where(np.isfinite(ends), ends, found.value) * scale, color=colour, lw=2)
            shape = ">" if np.isinf(found.high) else "<" if np.isinf(found.low) else "o"
            axes.plot(found.value * scale, place, shape, color=colour, mfc=colour if is_strong else "white")
        axes.axvline(0, color=_GREY, lw=0.8, zorder=1)
        _label_rows(axes, [(row.label, row.text) for row in rows], axis)

    return _chart(title, 0.8 + _ROW_HEIGHT * len(rows), draw)


def boxes(title: str, rows: Mapping[str, Distribution], limits: tuple[float, float]) -> Chart:
    """Many distributions, each as its median, its middle half and its middle 90%."""

    def draw(axes: Axes) -> None:
        low, lower, median, upper, high = np.array(
            [each.quantiles(0.05, 0.25, 0.5, 0.75, 0.95) for each in rows.values()]
        ).T
        places = np.arange(len(rows))
        axes.hlines(places, low, high, color=COLOURS[0], lw=1)
        axes.hlines(places, lower, upper, color=COLOURS[5], lw=7)
        axes.plot(median, places, "|", color="black", ms=8)
        axes.set_xlim(limits[0] - 0.5, limits[1] + 0.5)
        _label_rows(axes, [(label, "") for label in rows], "median, middle half and middle 90%")

    return _chart(title, 0.8 + _ROW_HEIGHT * len(rows), draw)


def curves(
    title: str, x_axis: str, y_axis: str, lines: Mapping[str, Mapping[str, Estimate]], scale: float
) -> Chart:
    """A line for each entry of `lines`, through its values as written, in a band that is the interval."""
    written = list(dict.fromkeys(value for line in lines.values() for value in line))
    try:
        places, is_numeric = {value: float(value) for value in written}, True
    except ValueError:
        places, is_numeric = {value: float(place) for place, value in enumerate(written)}, False

    def draw(axes: Axes) -> None:
        for line, colour in zip(lines.values(), _colours(len(lines)), strict=True):
            points = [(places[value], each.value, each.low, each.high) for value, each in line.items()]
            x, y, low, high = (np.array(sorted(points)) * [1, scale, scale, scale]).T
            axes.fill_between(x, low, high, color=colour, alpha=0.25 if len(lines) < 4 else 0.1, lw=0)
            axes.plot(x, y, color=colour, lw=1.4, marker="o" if len(x) <= 25 else "", ms=3)
        if not is_numeric:
            shown = written[:: 1 + len(written) // 12]
            labels = [_short(value, 20) for value in shown]
            axes.set_xticks([places[value] for value in shown], labels, rotation=30, ha="right")
        elif all(place.is_integer() for place in places.values()):
            axes.xaxis.set_major_locator(MaxNLocator(12, integer=True, steps=[1, 2, 5, 10]))
        axes.set(xlabel=_short(x_axis), ylabel=_short(y_axis))
        axes.grid(axis="y")
        _legend(axes, list(lines))

    return _chart(title, 3.0 + _legend_height(list(lines)), draw)


def histograms(title: str, lines: Mapping[str, Distribution]) -> Chart:
    """The scores of a few players. The rarest, a thousandth of the games at each end, are cut off."""
    ends = np.array([each.quantiles(0.001, 0.999) for each in lines.values()])
    scores = np.unique(np.concatenate([each.scores for each in lines.values()]))
    edges = _bin_edges(scores[(ends.min() <= scores) & (scores <= ends.max())])

    def draw(axes: Axes) -> None:
        for each, colour in zip(lines.values(), _colours(len(lines)), strict=True):
            heights = 100 * np.histogram(each.scores, edges, weights=each.shares)[0]
            outline = np.repeat(edges, 2), np.pad(np.repeat(heights, 2), 1)
            axes.fill_between(*outline, color=colour, alpha=0.12, lw=0)
            axes.plot(*outline, color=colour, lw=1.2)
        axes.set(xlabel="score", ylabel="% of games", ylim=(0, None))
        _legend(axes, list(lines))

    return _chart(title, 2.4 + _legend_height(list(lines)), draw)


def heat_map(title: str, columns: Sequence[str], rows: Mapping[str, Sequence[float]], scale: float) -> Chart:
    """Too many rows to name each: a pattern to take in at a glance."""
    step = 1 + len(rows) // 14
    names = list(rows)[::step]
    if len({name.partition(":")[0] for name in names}) == 1:  # one sweep: its values are enough
        names = [name.partition(":")[2] or name for name in names]

    def draw(axes: Axes) -> None:
        mesh = axes.pcolormesh(
            np.array(list(rows.values())), cmap=_HEAT, vmin=-scale, vmax=scale, edgecolors="face"
        )
        axes.set_yticks(np.arange(0, len(rows), step) + 0.5, [_short(name, 30) for name in names], size=8.5)
        axes.set_xticks(
            np.arange(len(columns)) + 0.5, [_short(name, 20) for name in columns], rotation=40, ha="right"
        )
        axes.invert_yaxis()
        axes.figure.colorbar(mesh, aspect=30)

    return _chart(title, 4.2, draw)


def heat(share: float) -> str:
    """The colour of a cell: red at −1, white at 0 and blue at 1."""
    return to_hex(_HEAT((1 + share) / 2))


def _bin_edges(scores: Floats) -> Floats:
    """Each bin spans the same number of possible scores, or the outline would show teeth."""
    step = float(np.median(np.diff(scores))) if len(scores) > 1 else 1.0
    span = scores[-1] - scores[0] + step
    width = step * np.ceil(span / step / _MOST_BINS)
    return np.asarray(scores[0] - step / 2 + width * np.arange(np.ceil(span / width) + 1))


def _chart(title: str, height: float, draw: Callable[[Axes], None]) -> Chart:
    heading = textwrap.wrap(printable(title), 46, max_lines=3, placeholder="…", break_on_hyphens=False)
    with (
        style.context(["default", _STYLE | {"svg.hashsalt": title.encode("unicode_escape").decode()}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        figure = Figure((_WIDTH, height + 0.17 * (len(heading) - 1)), layout="constrained")
        figure.suptitle("\n".join(heading), x=0.012, ha="left", weight="bold", size=10.5)
        draw(figure.subplots())
        svg = io.StringIO()
        figure.savefig(svg, format="svg", metadata=dict.fromkeys(["Creator", "Date", "Format", "Type"]))
    return Chart(title, svg.getvalue()[svg.getvalue().index("<svg") :])


def _label_rows(axes: Axes, labels: Sequence[tuple[str, str]], axis: str) -> None:
    """Labels go above their rows, not beside them, which leaves long names the whole width."""
    across = axes.get_yaxis_transform()
    for place, (label, text) in enumerate(labels):
        shade = "white" if place % 2 else "#f3f5f7"
        backing = {"facecolor": shade, "edgecolor": "none", "pad": 0.5}
        axes.axhspan(place - 0.72, place + 0.28, color=shade, lw=0, zorder=0)
        name = _short(label, _LETTERS_ACROSS + 4 - len(text))
        for x, words, side in ((0.01, name, "left"), (0.99, text, "right")):
            axes.text(
                x, place - 0.28, words, transform=across, ha=side, size=9, bbox=backing, in_layout=False
            )
    axes.set(ylim=(len(labels) - 0.72, -0.72), yticks=[], xlabel=axis)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")


def _legend(axes: Axes, labels: Sequence[str]) -> None:
    shown = [_short(label) for label in labels]
    columns = _legend_columns(labels)
    axes.figure.legend(
        axes.lines, shown, loc="outside lower left", ncols=columns, handlelength=1.2, columnspacing=1
    )


def _legend_columns(labels: Sequence[str]) -> int:
    return max(1, _LETTERS_ACROSS // (max(map(len, labels)) + 5))


def _legend_height(labels: Sequence[str]) -> float:
    return 0.2 * math.ceil(len(labels) / _legend_columns(labels))


def _colours(count: int) -> Sequence[str]:
    if count <= len(COLOURS):
        return COLOURS[:count]
    return [to_hex(colour) for colour in matplotlib.colormaps["viridis"](np.linspace(0, 0.9, count))]


def _short(label: str, most: int = _LETTERS_ACROSS) -> str:
    """Long names lose their middle: variants tend to differ at the end."""
    label = " ".join(printable(label).split())
    return label if len(label) <= most else f"{label[: most // 3]}…{label[most // 3 - most + 1 :]}"
