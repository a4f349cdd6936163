"""Other evaluators' interfaces over trackscore's core: `from trackscore.compat import trackeval`."""
