"""Why rows are set aside. Whatever sets rows aside declares its reason, with the words for it."""

_WORDS: dict[str, str] = {}
GT_PREFIX = "gt-"  # begins the key of rows that were set aside from the ground truth


def reason(key: str, words: str) -> str:
    """Declare a key of `Result.set_aside`. `words` follow a count, as in "1,204 rows on distractors"."""
    if _WORDS.setdefault(key, words) != words:
        raise ValueError(f"The reason {key} is declared twice.")
    return key


def reason_words(key: str) -> str:
    """A key from a later version stands for itself."""
    return _WORDS.get(key.removeprefix(GT_PREFIX), key)
