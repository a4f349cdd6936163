"""What several test modules share: scenes to score, the TrackEval oracle, and where real data lies."""
