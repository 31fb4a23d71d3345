"""The charts that the window, the command line and the report share. Matplotlib loads only when one is drawn."""

import datetime
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from weibofilter_gui.colours import CHINESE_FAMILIES, LIGHT, Colours
from weibofilter_gui.errors import InputError
from weibofilter_gui.i18n import _
from weibofilter_gui.quality.evaluation import METRICS, Result

# Draws on Matplotlib's axes.
Chart = Callable[[Any, Colours], None]

_DPI = 96
# Okabe and Ito's colours, which stay apart under colour blindness.
_SERIES = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"
_MARKERS = "osD^v"
# Matplotlib's settings are global.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Picture:
    data: bytes
    # The x values at the picture's left and right edge, to tell what was clicked.
    edges: tuple[float, float]


def chart_format(path: Path) -> str:
    if path.suffix.lower() not in (".png", ".svg"):
        raise InputError(_("End the name of a chart in .png or .svg."))
    return path.suffix.lower()[1:]


def render(
    chart: Chart, kind: str, size: tuple[int, int] = (720, 400), scale: float = 2, shades: Colours = LIGHT
) -> Picture:
    """`kind` is "png" or "svg". A PNG has `scale` pixels for each of `size`."""
    from matplotlib import font_manager, rc_context
    from matplotlib.figure import Figure

    installed = {font.name for font in font_manager.fontManager.ttflist}
    style: dict[Any, Any] = {
        "font.family": [
            "DejaVu Sans",
            *(name for name in (*CHINESE_FAMILIES, "Microsoft YaHei", "Noto Sans CJK JP") if name in installed),
        ],
        "font.size": 9,
        "text.parse_math": False,
        "svg.hashsalt": "weibofilter",
        "legend.frameon": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "axes.grid.axis": "y",
        "axes.axisbelow": True,
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), shades.surface),
        **dict.fromkeys(("axes.edgecolor", "grid.color"), shades.line),
        **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), shades.muted),
    }
    with _one_at_a_time, rc_context(style), warnings.catch_warnings():
        # In a very small window the layout gives up, and says so.
        warnings.simplefilter("ignore", UserWarning)
        figure, file = Figure((size[0] / _DPI, size[1] / _DPI), _DPI, layout="constrained"), BytesIO()
        axes = figure.add_subplot()
        chart(axes, shades)
        figure.savefig(file, format=kind, dpi=_DPI * scale, metadata={"Date": None} if kind == "svg" else None)
        box, (low, high) = axes.get_position(), axes.get_xlim()
    per_width = (high - low) / box.width
    return Picture(file.getvalue(), (low - box.x0 * per_width, high + (1 - box.x1) * per_width))


def learning_curves(results: Sequence[Result], metric: str = "f") -> Chart:
    def draw(axes: Any, _shades: Colours) -> None:
        for place, method in enumerate(dict.fromkeys(result.method for result in results)):
            points = [
                (each.labels, each.means[metric], each.spreads[metric]) for each in results if each.method == method
            ]
            look = {"color": _SERIES[place % len(_SERIES)], "marker": _MARKERS[place % len(_MARKERS)]}
            axes.errorbar(*zip(*points, strict=True), label=method, capsize=3, elinewidth=0.7, markersize=5, **look)
        budgets = sorted({result.labels for result in results})
        axes.set_xscale("log", base=2)
        axes.set_xticks(budgets, [f"{budget:,}" for budget in budgets])
        axes.minorticks_off()
        axes.set(xlabel=_("Labels"), ylabel=f"{_(METRICS[metric])} (%)")
        axes.set_ylim(max(axes.get_ylim()[0], 0), min(axes.get_ylim()[1], 100.5))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return draw


def posts_by_day(first: datetime.date, step: int, counts: np.ndarray) -> Chart:
    """`counts` has a row for each `Decision`. Bar n stands at x = n."""

    def draw(axes: Any, shades: Colours) -> None:
        bars, tops = counts.shape[1], np.cumsum(counts, axis=0)
        edges = (np.arange(bars)[:, None] + [-0.42, 0.42]).ravel()
        for code, title in enumerate((_("kept"), _("removed"), _("undecided"))):
            if counts[code].any():
                # One outline for all the bars is many times as quick to draw as a patch for each.
                top, bottom = (
                    np.column_stack([each, np.zeros(bars)]).ravel()[:-1]
                    for each in (tops[code], tops[code] - counts[code])
                )
                axes.stairs(top, edges, baseline=bottom, fill=True, color=shades.of_class(code), label=title)
        ticks = range(0, bars, bars // 7 + 1)
        axes.set_xticks(ticks, [str(first + datetime.timedelta(days=tick * step)) for tick in ticks])
        axes.yaxis.get_major_locator().set_params(integer=True, nbins=5)
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set_xlim(-0.6, max(bars, 4) - 0.4)
        axes.set_ylabel(_("Posts a day") if step == 1 else _("Posts in {count} days").format(count=step))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return draw


def score_spread(scores: np.ndarray) -> Chart:
    """The posts on each side of the threshold."""
    reach = max(float(np.quantile(np.abs(scores), 0.995)), 1e-3)
    counts, edges = np.histogram(scores.clip(-reach, reach), 60, (-reach, reach))

    def draw(axes: Any, shades: Colours) -> None:
        axes.stairs(counts[:30], edges[:31], fill=True, color=shades.keep, label=_("kept"))
        axes.stairs(counts[30:], edges[30:], fill=True, color=shades.noise, label=_("removed"))
        axes.yaxis.set_major_formatter("{x:,.0f}")
        axes.set(xlabel=_("Score"), ylabel=_("Posts"))
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return draw
