"""Matplotlib figures for papers. Save one with `figure.savefig("name.pdf")`. Needs the `plots` extra."""

from trackscore.render.figures.scores import alpha_curves, deta_vs_assa, sweep_curves
from trackscore.render.figures.timeline import timeline

__all__ = ["alpha_curves", "deta_vs_assa", "sweep_curves", "timeline"]
