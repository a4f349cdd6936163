"""The verdict on a submission, for people."""

from trackscore.checks.submission.checking import Verdict
from trackscore.checks.submission.problems import Basis, in_sentences
from trackscore.render.layout.document import Block, Heading, Prose
from trackscore.wording import counted

_MEANINGS = {
    Basis.OFFICIAL: "An official rule is on the benchmark's own pages.",
    Basis.EVALUATOR: "An evaluator rule is one at which its evaluation code stops.",
    Basis.UNCONFIRMED: "An unconfirmed rule rests on users' reports or results.",
}


def verdict_blocks(verdict: Verdict) -> list[Block]:
    server, problems = verdict.server, verdict.problems
    if problems:
        sentences = in_sentences(problems)
        used = {problem.basis for problem in problems}
        heading = f"FAILED: {verdict.where} breaks the rules of {server.title} ({counted(len(problems), 'problem')})"
        meanings = " ".join(meaning for basis, meaning in _MEANINGS.items() if basis in used)
        return [Heading(heading), Prose(sentences, bullets=len(sentences) > 1), Prose([meanings])]
    lines = [f"Checked {verdict.size}. Nothing was uploaded. {server.caveat}".rstrip()]
    if verdict.warnings:
        lines.append(f"Read the {counted(len(verdict.warnings), 'warning')} before you spend a try.")
    if not verdict.is_packed:
        lines.append(f"It is still to be zipped, which trackscore convert --for {server.name} does.")
    return [
        Heading(f"{verdict.where} breaks none of the known rules of {server.title}"),
        Prose([" ".join(lines)]),
    ]
