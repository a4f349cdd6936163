"""Every test runs in a folder of its own, since TrackEval's default paths are relative."""

import warnings

import pytest


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # It warns for every mask that TrackEval decodes.
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="pycocotools")
