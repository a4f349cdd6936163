"""The code of every warning. Codes are stable, and docs/warnings.md explains each."""

WARNING_CODES = (
    "frame-offset",
    "box-format",
    "scale",
    "partial-coverage",
    "sparse-ground-truth",
    "untracked",
    "flag-is-score",
    "empty-prediction",
    "empty-ground-truth",
    "nothing-matches",
    "other-classes",
    "class-splits-track",
    "unpaired-prediction",
    "skipped-sequence",
    "baseline-version",
)
