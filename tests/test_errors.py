"""The command that a missing extra's message gives."""

import shlex
import tomllib

from support.shared import ROOT

from trackscore.errors import EXTRAS


def test_it_installs_what_the_extra_does():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    del declared["all"]
    assert {extra: shlex.split(packages) for extra, packages in EXTRAS.items()} == declared
