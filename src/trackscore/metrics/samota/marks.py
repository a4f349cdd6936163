"""Flags that a benchmark puts on rows for sAMOTA. All such rows take part in the matching."""

# Ground truth that is no miss; a prediction that is not false if it stays unmatched.
IGNORED = "samota-ignored"
# A prediction that is ignored only because it has no box in the image.
BOXLESS = "samota-boxless"
