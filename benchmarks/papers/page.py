"""One Markdown page of tables, with its plots. It holds figures alone, and no text of a record."""

from pathlib import Path

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.figure import Figure

from lexner.evaluation.bootstrap import interval

MEANS = ("precision", "recall", "f1", "resampled_f1", "f1_by_epoch", "train_seconds", "tagging_speed")


def mean_of(results):
    """Over the seeds, or None until all of them have run."""
    if None in results:
        return None
    kinds = {kind: np.mean([own["by_mention"][kind]["f1"] for own in results]) for kind in results[0]["by_mention"]}
    return kinds | {name: np.mean([own[name] for own in results], axis=0) for name in MEANS}


def gap(own, last):
    """The difference in F1 on the same resamples of the test records, and what it shows."""
    low, high = interval(own["resampled_f1"] - last["resampled_f1"])
    verdict = "lower" if high < 0 else "higher" if low > 0 else "within noise"
    return f"{100 * (own['f1'] - last['f1']):+.1f} ({100 * low:+.1f} to {100 * high:+.1f}), {verdict}"


def plot(curves, path):
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "Epoch", "ylabel": "Strict F1"})
    for name, values in curves.items():
        axes.plot(range(1, len(values) + 1), 100 * values, marker="o", label=name.strip("`"))
    figure.legend(loc="outside right upper")
    figure.savefig(path, metadata={"Date": None})


def write_page(tables, runner, seeds, path):
    sections = []
    for table in tables:
        scored = [(row, mean_of([runner.result(table.split, row.flags, seed) for seed in seeds])) for row in table.rows]
        curves = {row.name: own["f1_by_epoch"] for row, own in scored if own and len(own["f1_by_epoch"])}
        if plotted := bool(table.plot and curves):
            plot(curves, path.with_name(table.plot))
        sections.append((table, scored, plotted))
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters["points"] = lambda value: f"{100 * value:.1f}"
    values = {"sections": sections, "seeds": seeds, "splits": runner.splits, "gap": gap, "interval": interval}
    path.write_text(environment.get_template("page.md.jinja").render(values), encoding="utf-8")
