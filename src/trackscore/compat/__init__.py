"""TrackEval's interface over trackscore's core: `from trackscore.compat import trackeval`."""
