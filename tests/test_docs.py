"""The examples in the docs run and print what is shown, and the reference tables are complete."""

import doctest
import re
import shlex
from collections import Counter

import click
import pytest
from support import reference
from support.command import trackscore
from support.shared import DATA, EXAMPLES, ROOT, needs_shared

import trackscore as ts
from trackscore.cli.main import application
from trackscore.protocols.choices import Choices
from trackscore.warning_codes import WARNING_CODES

PAGES = {
    page.relative_to(ROOT).as_posix(): page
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


def assert_commands_print_what_is_shown(sessions):
    examples = re.split(r"^\$ ", "".join(sessions), flags=re.MULTILINE)[1:]
    assert examples
    for example in examples:
        command, _, shown = example.replace(" \\\n", " ").partition("\n")
        finished = trackscore(*shlex.split(command)[1:])
        printed = finished.out + finished.err
        assert doctest.OutputChecker().check_output(shown, printed, FLAGS), f"{command}\n{printed}"
        status = 2 if re.search("^error: ", shown, re.MULTILINE) else 1 if "FAILED" in shown else 0
        assert finished.status == status, f"{command}\n{printed}"


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("name", [name for name in PAGES if blocks(name, "console")])
def test_commands(name):
    assert_commands_print_what_is_shown(blocks(name, "console"))


@needs_shared
@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize(
    ("name", "folder"),
    [
        ("docs/guides/comparing.md", "mot17-halfval"),
        ("docs/guides/animals.md", "sleap/flies-clip"),
    ],
)
def test_commands_on_real_data(name, folder, tmp_path):
    for path in (DATA / folder).iterdir():
        (tmp_path / path.name).symlink_to(path)
    assert_commands_print_what_is_shown(each for each in blocks(name, "text") if each.startswith("$ "))


@pytest.mark.usefixtures("scratch")
@pytest.mark.parametrize("name", [name for name in PAGES if ">>> " in TEXT[name]])
def test_python(name):
    outcome = doctest.testfile(str(PAGES[name]), module_relative=False, optionflags=FLAGS, encoding="utf-8")
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_the_protocol_file(tmp_path):
    (tmp_path / "rules.toml").write_text(blocks("docs/reference/protocols.md", "toml")[0])
    assert [
        len(region.corners) for region in Choices.of(tmp_path / "rules.toml").values["ignore_region"]
    ] == [4, 3]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page):
    """As GitHub makes them of headings: a repeated one gains -1, -2 and so on."""
    seen = Counter()
    for heading in re.findall(r"^#+ (.*)", prose(page), re.MULTILINE):
        anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def links(page):
    """Each link's file and anchor."""
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


@pytest.mark.parametrize("name", PAGES)
def test_links_and_their_anchors_resolve(name):
    assert [
        f"{target.name}#{anchor}"
        for target, anchor in links(PAGES[name])
        if not target.exists() or (anchor and anchor not in anchors(target))
    ] == []


def test_the_readme_leads_to_every_page():
    listed = {target for target, _ in links(PAGES["README.md"])}
    assert [page.name for page in reference.PAGES if page.resolve() not in listed] == []


@pytest.mark.parametrize("name", [name for name in PAGES if reference.MARKED.search(TEXT[name])])
def test_derived_tables_are_current(name):
    assert TEXT[name] == reference.derived(TEXT[name]), "Run make docs."


def test_every_derived_table_has_one_place():
    assert sorted(reference.MARKED.findall("".join(TEXT.values()))) == sorted(reference.TABLES)


def test_guides_are_short():
    guides = [name for name in PAGES if name.startswith("docs/guides/")]
    assert guides
    assert [name for name in guides if len(TEXT[name].split()) > 700] == [], (
        "Move details to docs/reference/."
    )


def test_every_flag_in_the_docs_exists():
    context = click.Context(application)
    commands = [
        application,
        *(application.get_command(context, each) for each in application.list_commands(context)),
    ]
    known = {spelling for command in commands for each in command.params for spelling in each.opts}
    of_other_programs = {"--help", "--formats", "--host", "--nworkers", "--nthreads"}
    # These two also tell of the benchmark's flags, and of earlier versions'.
    pages = [text for name, text in TEXT.items() if name not in ("docs/performance.md", "CHANGELOG.md")]
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", "".join(pages))) - known - of_other_programs == set()


def test_every_public_name_is_in_the_python_reference():
    words = set(re.findall(r"\w+", TEXT["docs/reference/python.md"]))
    assert {name for name in ts.__all__ if not name.startswith("_")} - words == set()


def found_in_source(pattern):
    files = (ROOT / "src").rglob("*.py")
    return {each for path in files for each in re.findall(pattern, path.read_text(encoding="utf-8"))}


def test_every_code_that_the_source_raises_can_be_allowed():
    assert found_in_source(r'(?:Finding|InputWarning)\(\s*"([a-z-]+)"') == set(WARNING_CODES)


def test_every_reason_for_setting_rows_aside_is_listed():
    listed = set(re.findall(r"`(?:gt-)?([a-z0-9-]+)`", TEXT["docs/reference/protocols.md"]))
    declared = found_in_source(r'\breason\(\s*"([a-z0-9-]+)"')
    assert "distractor" in declared
    assert declared - listed == set()
