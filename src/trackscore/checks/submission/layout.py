"""Whether a submission holds the files that a server looks for, where it looks for them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from trackscore.checks.submission.contents import Contents, Member
from trackscore.checks.submission.problems import Basis, Problem
from trackscore.checks.submission.servers import KITTI_ROWS, Server, TextServer
from trackscore.errors import InputWarning
from trackscore.wording import counted, listed, quoted

_KITTI_TRAINING = {f"{number:04d}" for number in range(21)}
_NAMES_SHOWN = 42


def result_files(contents: Contents, server: TextServer) -> list[Member]:
    """Those that are meant as results, under whatever name and in whatever folder."""
    return [
        each
        for each in contents.members
        if not each.is_litter and (each.path.suffix.lower() == ".txt" or _is_misnamed_text(each, server))
    ]


def layout_problems(contents: Contents, files: Sequence[Member], server: TextServer) -> Iterator[Problem]:
    known = [each for each in files if server.video_of(sequence_of(each))]
    yield from _misplaced(contents, known, server)
    yield from _misnamed(known, server)
    yield from _missing(contents, known, server)
    if surplus := [each.name for each in files if not server.video_of(sequence_of(each))]:
        message = (
            f"{contents.where}: {server.title}'s server has no sequence for {counted(len(surplus), 'file')}: "
            f"{listed(surplus)}. Rename or remove {'them' if surplus[1:] else 'it'}."
        )
        yield Problem("surplus-sequence", message, server.surplus_basis, contents.where, count=len(surplus))


def layout_warnings(contents: Contents, files: Sequence[Member], server: Server) -> Iterator[InputWarning]:
    if contents.zip_name is None:
        return
    names = {each.name for each in files}
    if others := [each.name for each in contents.members if each.name not in names]:
        yield InputWarning(
            "submission",
            f"{contents.where} also holds {listed(others, most=3)}. Whether the server passes over such files is "
            f"unconfirmed. {packing_advice(server)}",
        )
    if server.zip_name not in (None, contents.zip_name):
        yield InputWarning(
            "submission",
            f"{server.title}'s pages call the zip {server.zip_name}. Whether the server takes another name is "
            f"unconfirmed, so rename {contents.zip_name}.",
        )


def absent_training(files: Sequence[Member], server: TextServer) -> Iterator[InputWarning]:
    absent = [name for name in _absent(files, server) if server.sequences[name].is_training]
    if absent and not server.needs_training:
        yield InputWarning(
            "submission",
            f"There are no results for {listed(absent)}, of the training set. Whether {server.title}'s server "
            "needs them is unconfirmed: a published submission holds them, and one without them failed for an "
            "unknown reason. To be safe, run your tracker on them too.",
        )


def packing_advice(server: Server) -> str:
    return f"trackscore convert --for {server.name} packs only what is needed, in the right layout."


def sequence_of(file: Member) -> str:
    """Windows hides suffixes, so that people add a second one."""
    return file.path.name.partition(".")[0]


def _is_misnamed_text(file: Member, server: TextServer) -> bool:
    return file.path.suffix.lower() in ("", ".csv") and server.video_of(sequence_of(file)) is not None


def _misplaced(contents: Contents, files: Sequence[Member], server: TextServer) -> Iterator[Problem]:
    # A folder of results is given its layout when it is packed.
    right = {server.folder} if contents.zip_name else {server.folder, ""}
    by_folder = defaultdict(list)
    for file in files:
        by_folder[file.folder].append(file)
    places = {folder: held for folder, held in by_folder.items() if folder not in right}
    if places:
        count = sum(map(len, places.values()))
        found = listed((_place(folder) for folder in places), most=3)
        message = (
            f"{contents.where}: {counted(count, 'file')} {'are' if count > 1 else 'is'} {found}, but "
            f"{server.title} wants the results {_place(server.folder)} of the zip. {packing_advice(server)}"
        )
        yield Problem("layout", message, Basis.OFFICIAL, contents.where, count=count)
    elif slanted := [file.name for file in files if "\\" in file.name]:
        message = (
            f"{contents.where}: names such as {slanted[0]} have a backslash, as Windows PowerShell writes them, so "
            f"Linux unpacks no folder. {packing_advice(server)}"
        )
        yield Problem("layout", message, Basis.UNCONFIRMED, contents.where, count=len(slanted))


def _place(folder: str) -> str:
    return f"in the folder {quoted(folder)}" if folder else "at the top"


def _misnamed(files: Sequence[Member], server: TextServer) -> Iterator[Problem]:
    for file in files:
        meant = server.meant_by(sequence_of(file))
        if meant not in server.sequences:
            message = (
                f"{file.shown}: the name must end in a detector, as in {meant}-{server.detectors[0]}.txt. "
                f"trackscore convert --for {server.name} makes a copy for each."
            )
            yield Problem("file-name", message, Basis.OFFICIAL, file.shown, meant)
        elif file.path.name != f"{meant}.txt":
            message = f"{file.shown}: the name must be exactly {meant}.txt."
            yield Problem("file-name", message, Basis.OFFICIAL, file.shown, meant)


def _absent(files: Sequence[Member], server: TextServer) -> list[str]:
    meant = {server.meant_by(sequence_of(file)) for file in files}
    return [name for name, video in server.sequences.items() if not meant & {name, video.name}]


def _missing(contents: Contents, files: Sequence[Member], server: TextServer) -> Iterator[Problem]:
    def problem(names: list[str], what: str, advice: str, basis: Basis) -> Problem:
        # Where all are missing, their names tell nothing.
        named = listed(names, _NAMES_SHOWN if files else 3)
        message = f"{contents.where}: there is no file for {what}: {named}. {advice}"
        return Problem("missing-sequence", message, basis, contents.where, count=len(names), kind=what)

    present = {server.video_of(sequence_of(file)) for file in files}
    absent = {name: server.sequences[name] for name in _absent(files, server)}
    if test := [name for name, video in absent.items() if video not in present and not video.is_training]:
        advice = "Run your tracker on every video of the test set."
        if server.rows is KITTI_ROWS and server.sequences.keys() - absent.keys() == _KITTI_TRAINING:
            advice = f"0000 to 0020 are also the names of the training sequences. {advice}"
        yield problem(test, counted(len(test), "test sequence"), advice, server.names_basis)
    training = [name for name, video in absent.items() if video not in present and video.is_training]
    if training and server.needs_training:
        advice = (
            "Run your tracker on the training videos too, and never send their ground truth. Some users send "
            f"empty files instead, which trackscore convert --for {server.name} --missing empty writes."
        )
        yield problem(training, counted(len(training), "training sequence"), advice, Basis.UNCONFIRMED)
    if copies := [name for name, video in absent.items() if video in present]:
        advice = (
            f"Each video is needed as {listed(f'-{each}' for each in server.detectors)}. With public detections, "
            f"run your tracker on each; with your own, trackscore convert --for {server.name} makes the copies."
        )
        yield problem(copies, counted(len(copies), "sequence"), advice, Basis.UNCONFIRMED)
