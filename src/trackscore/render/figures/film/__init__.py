"""Frames with the trackers drawn on them: as a filmstrip, or as a clip."""
