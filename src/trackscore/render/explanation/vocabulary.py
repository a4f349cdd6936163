"""What causes and kinds of error mean, and what repairs are called."""

CAUSE_MEANINGS = {
    "ids": "Objects change tracks, or share one",
    "missed": "An object has no prediction near it",
    "false": "A prediction has no object of its own",
    "loose": "A prediction is near, but not exact",
}

# By error and kind. Each completes "in 7 of the misses, ...".
KIND_MEANINGS = {
    "miss": {
        "wrong-class": "the object is reported as another class",
        "low-score": "--min-score dropped the prediction",
        "wrong-name": "the object is reported by another name",
        "loose": "a prediction is near, but too far off",
        "merged": "the prediction serves another object",
        "gap": "the object is matched before and after",
        "late": "the object is matched only later",
        "lost": "the object is never matched again",
        "never": "the object is matched in no frame",
    },
    "false-positive": {
        "wrong-class": "the object there is of another class",
        "duplicate": "the object already has a match",
        "wrong-name": "the object there has another name",
        "loose": "an object is near, but too far off",
        "drift": "the track matches in other frames",
        "ghost": "the track matches in no frame",
    },
    "switch": {
        "swap": "two objects take each other's tracks",
        "return": "the object gets an earlier track back",
        "takeover": "the track comes from another object",
        "split": "the object gets a new track",
    },
}

REPAIR_NAMES = {
    "delete-false-boxes": "delete false {shapes}",
    "add-missed-boxes": "add missed {shapes}",
    "join-split-tracks": "join split tracks",
    "separate-merged-tracks": "separate merged tracks",
    "snap-to-truth": "snap to truth",
}
