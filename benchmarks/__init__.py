"""Time trackscore beside TrackEval and motrics. docs/performance.md gives the method."""
