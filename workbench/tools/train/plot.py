"""The learning curve."""

from collections.abc import Sequence

from matplotlib.ticker import EngFormatter

from workbench.draw.palette import BLUE, GREY
from workbench.turns.trainer import Point
from workbench.widgets.charts import Chart, chart, percent, title


def learning_curve(curve: Sequence[Point], counts_wins: bool, rival: str, even: float | None) -> Chart:
    figure, (axes,) = chart(height=2.8)
    _, games, values, lows, highs = zip(*curve, strict=True)
    axes.fill_between(games, lows, highs, color=BLUE, alpha=0.2, linewidth=0)
    axes.plot(games, values, "o-", color=BLUE, markersize=4)
    if even:
        axes.axhline(even, color=GREY, linestyle="--", linewidth=1)
    if counts_wins:
        percent(axes.yaxis)
    axes.set_xlim(left=0)
    axes.set_xlabel("games played in training")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    against = f" against {rival}" if rival else ""
    title(axes, f"{'Wins' if counts_wins else 'Mean score'}{against} as it learnt, with the 95% band")
    return figure
