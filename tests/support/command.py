"""Running the `trackscore` command in this process."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass

from trackscore.cli.main import main


@dataclass(frozen=True)
class Finished:
    status: int
    out: str
    err: str

    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out)


def trackscore(*arguments) -> Finished:
    out, err, status = io.StringIO(), io.StringIO(), 0
    with redirect_stdout(out), redirect_stderr(err):
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code or 0
    return Finished(status, out.getvalue(), err.getvalue())
