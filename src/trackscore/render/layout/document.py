"""A document for people: headings, sentences and tables, laid out for a terminal, Markdown, LaTeX or a notebook."""

from collections.abc import Sequence
from typing import TypeAlias

from trackscore.immutable import immutable_value
from trackscore.render.layout.grid import Grid
from trackscore.render.layout.markup import html_table, html_text, latex_table, markdown_table, markdown_text
from trackscore.render.layout.terminal import Terminal
from trackscore.wording import printable


@immutable_value
class Heading:
    text: str


@immutable_value
class Prose:
    """Sentences that each start a line."""

    lines: Sequence[str]
    bullets: bool = False


@immutable_value
class Table:
    grid: Grid


@immutable_value
class Verbatim:
    """Lines whose spacing matters."""

    lines: Sequence[str]


@immutable_value
class Signature:
    text: str


Block: TypeAlias = Heading | Prose | Table | Verbatim | Signature


def as_text(blocks: Sequence[Block], terminal: Terminal) -> str:
    text = ""
    for block, after in zip(blocks, [*blocks[1:], None], strict=True):
        match block:
            case Heading():
                text += terminal.bold(terminal.prose(block.text))
            case Prose():
                first = "- " if block.bullets else ""
                indent = "  " if len(block.lines) > 1 else ""
                text += "\n".join(terminal.prose(line, first, indent) for line in block.lines)
            case Table():
                text += terminal.table(block.grid)
            case Verbatim():
                text += "\n".join(map(printable, block.lines))
            case Signature():
                text += terminal.signature(block.text)
        text += "\n" if isinstance(block, Heading) or isinstance(after, Signature) else "\n\n"
    return text.rstrip("\n")


def as_markdown(blocks: Sequence[Block]) -> str:
    def written(block: Block) -> str:
        match block:
            case Heading():
                return f"### {markdown_text(block.text)}"
            case Prose():
                bullet = "- " if len(block.lines) > 1 else ""
                return "\n".join(bullet + markdown_text(line) for line in block.lines)
            case Table():
                return markdown_table(block.grid)
            case Verbatim():
                # Unlike a fence, an indented block cannot be closed by the text in it.
                return "\n".join(["<!-- -->", "", *(f"    {printable(line)}" for line in block.lines)])
            case Signature():
                return f"`{printable(block.text).replace('`', '')}`"

    return "\n\n".join(map(written, blocks))


def as_latex(blocks: Sequence[Block]) -> str:
    """The tables, with the rest as comments above the first."""
    comments = [line for block in blocks if isinstance(block, Prose | Verbatim) for line in block.lines]
    comments += [block.text for block in blocks if isinstance(block, Signature)]
    tables = [block.grid for block in blocks if isinstance(block, Table)]
    return "\n".join([*(f"% {printable(line)}" for line in comments), "\n\n".join(map(latex_table, tables))])


def as_html(blocks: Sequence[Block]) -> str:
    def written(block: Block) -> str:
        match block:
            case Heading():
                return f"<h4>{html_text(block.text)}</h4>"
            case Prose():
                return f"<p>{'<br>'.join(map(html_text, block.lines))}</p>"
            case Table():
                return html_table(block.grid)
            case Verbatim():
                return "<pre>" + "\n".join(map(html_text, block.lines)) + "</pre>"
            case Signature():
                return f"<p><small><code>{html_text(block.text)}</code></small></p>"

    # A notebook would typeset a name between dollar signs.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(map(written, blocks))}</div>'
