"""Which prediction goes with which sequence of the ground truth."""

from dataclasses import replace

from trackscore.errors import InputError, InputWarning
from trackscore.formats.discovery import Found
from trackscore.formats.sources import Loaded, Source
from trackscore.protocols.protocol import Protocol
from trackscore.tracks.building import no_rows
from trackscore.tracks.origin import Origin
from trackscore.wording import counted, listed, quoted, suggestion


def chosen_sequences(gt: Found, protocol: Protocol) -> Found:
    if protocol.sequences is None:
        return gt
    for name in protocol.sequences:
        if name not in gt.sources:
            raise InputError(
                f"--sequences: {gt.where} has no sequence {quoted(name)}. {suggestion(name, gt.sources)}"
            )
    return replace(
        gt, sources={name: source for name, source in gt.sources.items() if name in protocol.sequences}
    )


def pair_sequences(
    gt: Found, pred: Found, tracker: str, protocol: Protocol
) -> tuple[dict[str, Source], list[InputWarning]]:
    """The predictions for each sequence to be scored."""
    if len(gt.sources) == len(pred.sources) == 1 and (gt.lone or pred.lone):
        return dict(zip(gt.sources, pred.sources.values(), strict=True)), []
    missing = [name for name in gt.sources if name not in pred.sources]
    spare = [name for name in pred.sources if name not in gt.sources]
    if len(missing) == len(gt.sources):
        raise InputError(
            f"Nothing pairs: {gt.where} has {listed(missing, 3)}, but {pred.where} has {listed(spare, 3)}. "
            "Sequences pair by name; only two single files pair whatever their names."
        )
    if missing and protocol.missing == "error":
        unpaired = (
            f" (it has {listed(spare, 3)}, which the ground truth lacks)"
            if spare and not protocol.sequences
            else ""
        )
        raise InputError(
            f"{pred.where} has no predictions for {counted(len(missing), 'sequence')} of {len(gt.sources)}: "
            f"{listed(missing)}{unpaired}. Choose sequences with --sequences, count them as all misses with "
            "--missing empty, or leave them out with --missing skip."
        )
    warnings = []
    if spare and not gt.lone and protocol.sequences is None:
        message = f"There is no ground truth for {listed(spare)}, so {counted(len(spare), 'prediction')} went unscored."
        warnings.append(InputWarning("unpaired-prediction", message, tracker))
    if protocol.missing == "skip":
        message = (
            "There are no predictions, and --missing skip leaves the sequence out of the combined score."
        )
        warnings += [InputWarning("skipped-sequence", message, tracker, name) for name in missing]
        return {name: pred.sources[name] for name in gt.sources if name in pred.sources}, warnings
    absent = {name: Loaded(no_rows(Origin(f"The missing {name} of {pred.where}"))) for name in missing}
    return {name: absent.get(name) or pred.sources[name] for name in gt.sources}, warnings
