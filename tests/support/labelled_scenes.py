"""One moving box as annotation tools export it, and a tracker that finds it."""

import json

from support.command import trackscore


def box_at(frame):
    return [100 + 3 * frame, 50, 40, 80]


def mot_text(frames, shift=0):
    return "".join(
        f"{frame + shift},7,{','.join(map(str, box_at(frame)))},0.9,-1,-1,-1\n" for frame in frames
    )


def scored(*arguments):
    """The result over all sequences and classes, and the whole document."""
    finished = trackscore("eval", *arguments, "--format", "json")
    document = finished.json()
    rows = [row for row in document["results"] if row["sequence"] == "COMBINED"] or document["results"]
    return next((row for row in rows if row["class"] == "pooled"), rows[-1])["fields"], document


def errors(*arguments):
    fields, _ = scored(*arguments)
    return fields["CLR_TP"], fields["CLR_FN"], fields["CLR_FP"]


def refusal(*arguments):
    finished = trackscore("eval", *arguments)
    assert finished.status == 2
    return " ".join(finished.err.split())


def as_json(document):
    return json.dumps(document, indent=1)
