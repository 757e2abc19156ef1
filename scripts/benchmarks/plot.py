"""The plot of solved against time."""

from collections.abc import Mapping, Sequence
from importlib import import_module


def solved_against_time(times: Mapping[str, Sequence[float]], limit: float, title: str, path: str) -> None:
    """Draw, for each solver, how many boards it solved within each time."""
    figure = import_module("matplotlib.figure").Figure(figsize=(7, 3.6), dpi=110, layout="constrained")
    axes = figure.subplots()
    for name, seconds in times.items():
        ordered = sorted(seconds)
        axes.step([*ordered, limit], [*range(1, len(ordered) + 1), len(ordered)], where="post", label=name)
    axes.set(xscale="log", xlabel="seconds", ylabel="solved", title=title, ylim=0)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, metadata={"Software": None})
