"""Each module turns one sort of evidence into suspects, with a score and a reason in words."""
