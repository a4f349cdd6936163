"""What explanations and comparisons are both made from: the matches of each row, and the terms of each score."""
