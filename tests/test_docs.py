"""The examples in the docs run and print what is shown, and the reference tables are complete."""

import doctest
import re
import shlex

import pytest
from support import reference
from support.command import trackscore
from support.shared import EXAMPLES, ROOT

from trackscore.metrics.catalogue import FAMILIES
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.choices import Choices
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.warning_codes import WARNING_CODES

PAGES = {
    page.name: page
    for page in [
        ROOT / "README.md",
        ROOT / "CONTRIBUTING.md",
        ROOT / "CHANGELOG.md",
        *sorted((ROOT / "docs").rglob("*.md")),
    ]
}
TEXT = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", TEXT[name], re.MULTILINE | re.DOTALL)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "console")])
def test_commands(name):
    for example in re.split(r"^\$ ", "".join(blocks(name, "console")), flags=re.MULTILINE)[1:]:
        command, _, shown = example.replace(" \\\n", " ").partition("\n")
        finished = trackscore(*shlex.split(command)[1:])
        printed = finished.out + finished.err
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{command}\n{printed}"
        status = 2 if re.search("^error: ", shown, re.MULTILINE) else 1 if "FAILED" in shown else 0
        assert finished.status == status, f"{command}\n{printed}"


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("name", [name for name in PAGES if ">>> " in TEXT[name]])
def test_python(name):
    outcome = doctest.testfile(str(PAGES[name]), module_relative=False, optionflags=FLAGS, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_the_protocol_file(tmp_path):
    (tmp_path / "rules.toml").write_text(blocks("protocols.md", "toml")[0])
    assert [
        len(region.corners) for region in Choices.of(tmp_path / "rules.toml").values["ignore_region"]
    ] == [4, 3]


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    targets = re.findall(r"\]\((?!http)([^)#]+)", TEXT[name])
    assert [target for target in targets if not (PAGES[name].parent / target).exists()] == []


@pytest.mark.parametrize("name", reference.TABLES)
def test_derived_tables_are_current(name):
    path, text = reference.derived(name)
    assert path.read_text(encoding="utf-8") == text, "Run make docs."


def test_every_code_that_the_source_raises_can_be_allowed():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    assert set(re.findall(r'(?:Finding|InputWarning)\(\s*"([a-z-]+)"', source)) == set(WARNING_CODES)


def test_every_field_protocol_and_warning_is_listed():
    wanted = {
        "metrics.md more-metrics.md": [
            f"| `{field.name}` | {Nouns('box', 'boxes').fill(field.meaning)} |"
            for family in FAMILIES.values()
            for field in family.fields
        ],
        "protocols.md": [f"`{name}`" for name in BENCHMARKS],
        "warnings.md": [f"| `{code}` |" for code in WARNING_CODES],
    }
    text = {names: "".join(TEXT[name] for name in names.split()) for names in wanted}
    assert [entry for names, entries in wanted.items() for entry in entries if entry not in text[names]] == []
