"""Figures for papers, drawn with Matplotlib. `trackscore.plots` is their public face."""

from trackscore.errors import needing_extra

with needing_extra("plots", "Plotting"):
    import matplotlib  # noqa: F401
