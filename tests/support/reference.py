"""The tables of the docs that derive from declarations. `make docs` writes them, and a test keeps them so.

A page asks for one with `<!-- NAME: made by make docs -->` and `<!-- end -->`. NAME is a key of TABLES.
"""

import inspect
import re
from functools import partial

import click

from support.shared import ROOT
from trackscore.cli.main import application
from trackscore.cli.options import digits_option, format_option, output_option, scoring_options
from trackscore.formats.catalogue import FORMATS
from trackscore.metrics.catalogue import FAMILIES, family_class
from trackscore.protocols.benchmarks import BENCHMARKS
from trackscore.protocols.options import OPTIONS
from trackscore.tracks.geometry.nouns import Nouns
from trackscore.warning_codes import WARNINGS_BY_TOPIC
from trackscore.wording import flag

MARKED = re.compile(r"<!-- ([a-z0-9 -]+): made by make docs -->.*?<!-- end -->", re.DOTALL)
PAGES = sorted((ROOT / "docs").rglob("*.md"))
# The page of docs/reference/benchmarks/ that gives each protocol's rules.
PROTOCOLS_BY_PAGE = {
    "motchallenge": "mot15 dancetrack sportsmot mot16 mot17 mot17-halfval mot20 mot20-halfval ht21 personpath22",
    "kitti": "kitti kitti-3d mots kitti-mots davis",
    "bdd100k-tao": "bdd100k bdd100k-teta tao youtube-vis",
    "open-world": "tao-ow burst burst-exemplar burst-ow robmots",
    "nuscenes": "nuscenes",
    "multi-camera": "cityflow wildtrack multiviewx",
    "drones-and-traffic": "visdrone uavdt detrac",
}


def table(headings, rows):
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in [headings, *rows]]
    return "\n".join([lines[0], "|" + "---|" * len(headings), *lines[1:]])


def code(*words):
    return ", ".join(f"`{word}`" for word in words if word)


def markdown(help_text):
    """Help is plain text. Its flags and quoted examples become code, so that no `*` or `<` is taken for markup."""
    return re.sub(
        r"`[^`]*`|(?<!\w)'([^']+)'(?!\w)|(?<![\w-])(--[a-z-]+)|(\*)",
        lambda found: f"`{found[found.lastindex]}`" if found.lastindex else found[0],
        help_text,
    )


def options():
    for heading in dict.fromkeys(option.heading for option in OPTIONS.values()):
        rows = [
            [
                code(f"{flag(option.name)} {option.metavar or ''}".strip()),
                markdown(option.help) + (" May be repeated." if option.repeatable else ""),
                code(option.key),
            ]
            for option in OPTIONS.values()
            if option.heading == heading
        ]
        yield table([heading, "Meaning", "Key in the signature"], rows)


def declared_by(*decorators):
    """The options that these decorators add to a command."""
    command = click.Command("any")
    for decorate in decorators:
        decorate(command)
    return command.params


def option_table(parameters):
    rows = [
        [code(f"{', '.join(each.opts)} {each.metavar or ''}".strip()), markdown(each.help)]
        for each in parameters
    ]
    return table(["Option", "Meaning"], rows)


SCORING_OPTIONS = declared_by(scoring_options())
OUTPUT_OPTIONS = declared_by(format_option, output_option, digits_option)
SHARED_OPTIONS = {
    "[the scoring options](#scoring-options)": SCORING_OPTIONS,
    "[the output options](#output)": OUTPUT_OPTIONS,
}


def output_options():
    yield option_table(OUTPUT_OPTIONS)


def own_and_shared_options(command):
    """The options to list under a command, and words for those that have their own table."""
    shown = [each for each in command.params if isinstance(each, click.Option) and not each.hidden]
    own = {(each.name, each.help): each for each in shown}
    shared = []
    for link, group in SHARED_OPTIONS.items():
        in_group = {(each.name, each.help) for each in group}
        taken = [each for key, each in own.items() if key in in_group]
        if len(taken) == len(group):
            shared.append(link)
        elif taken:
            shared.append(f"some of {link} ({code(*(each.opts[-1] for each in taken))})")
        for each in taken:
            del own[each.name, each.help]
    return list(own.values()), shared


def new_and_repeated_options(own, command_name, first_commands):
    """The options that no earlier command has, and words for the rest. `first_commands` is updated."""
    flags_by_command = {}
    new = []
    for each in own:
        first = first_commands.setdefault((each.name, each.help), command_name)
        if first == command_name:
            new.append(each)
        else:
            flags_by_command.setdefault(first, []).append(each.opts[0])
    return new, [f"{code(*flags)} as for [`{name}`](#{name})" for name, flags in flags_by_command.items()]


def commands():
    context = click.Context(application)
    first_commands = {}
    for name in application.list_commands(context):
        command = application.get_command(context, name)
        own, shared = own_and_shared_options(command)
        own, repeated = new_and_repeated_options(own, name, first_commands)
        yield f"### `{name}`"
        yield "    " + " ".join(["trackscore", name, *command.collect_usage_pieces(context)])
        yield markdown(inspect.cleandoc(command.help))
        if shared:
            yield f"It takes {' and '.join(shared)}."
        if repeated:
            yield f"It also takes {'; and '.join(repeated)}."
        if own:
            yield option_table(own)


def fields(family):
    nouns = Nouns("box", "boxes")
    yield table(["Field", "Meaning"], [[code(each.name), nouns.fill(each.meaning)] for each in family.fields])


def formats():
    rows = [
        [code(each.name), each.described, code(*each.suffixes) or "a folder"]
        for each in sorted(FORMATS, key=lambda each: each.name)
        if each.read or each.layout.groups
    ]
    yield table(["Name", "The input is", "Files"], rows)


def rules_table(names):
    names_by_rules = {}
    for name in names:
        names_by_rules.setdefault(BENCHMARKS[name].summary, []).append(name)
    return table(
        ["`--protocol`", "Rules"], [[code(*alike), rules] for rules, alike in names_by_rules.items()]
    )


def protocols():
    """The rules of the protocols that have no page of their own, and the way to the others."""
    placed = {name for names in PROTOCOLS_BY_PAGE.values() for name in names.split()}
    yield rules_table(name for name in BENCHMARKS if name not in placed)
    rows = [[code(*names.split()), link_to_benchmark(page)] for page, names in PROTOCOLS_BY_PAGE.items()]
    yield table(["`--protocol`", "Its rules are in"], rows)


def link_to_benchmark(page):
    path = f"benchmarks/{page}.md"
    title = (ROOT / "docs/reference" / path).read_text(encoding="utf-8").partition("\n")[0]
    return f"[{title.removeprefix('# ')}]({path})"


def protocols_of(page):
    yield rules_table(PROTOCOLS_BY_PAGE[page].split())


def warnings():
    for topic, kinds in WARNINGS_BY_TOPIC.items():
        yield f"## {topic}"
        yield table(["Code", "Cause", "Remedy"], [[code(name), *kind] for name, kind in kinds.items()])


TABLES = {
    "options": options,
    "output options": output_options,
    "commands": commands,
    "formats": formats,
    "protocols": protocols,
    "warnings": warnings,
    **{f"protocols {page}": partial(protocols_of, page) for page in PROTOCOLS_BY_PAGE},
    **{f"fields {name}": partial(fields, family_class(name)) for name in FAMILIES},
}


def derived(text):
    """A page's text, with each of its marked tables made afresh."""
    return MARKED.sub(
        lambda found: "\n\n".join(
            [f"<!-- {found[1]}: made by make docs -->", *TABLES[found[1]](), "<!-- end -->"]
        ),
        text,
    )


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(derived(page.read_text(encoding="utf-8")), encoding="utf-8")
