"""One adapter per program: `prepare` and `score` for arrays, `command` for files."""
