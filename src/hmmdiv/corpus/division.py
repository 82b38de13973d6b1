"""Divides each group into training and test speech, as the settings and the corpus ask."""

from collections.abc import Sequence

from hmmdiv.corpus import splits
from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.groups import Groups, merge_ages, pooled_if_lone
from hmmdiv.corpus.recordings import frames_in
from hmmdiv.settings.corpus import SelectionSettings
from hmmdiv.settings.names import require_own_folders

FRAMES_A_PHONE = 3
FRAMES_OF_SILENCE = 4

SAME_SPEAKERS = (
    "The same speakers are in training and test, so accuracy says nothing of new speakers."
)
IDS_AS_GROUPS = (
    "group_by: groups named by speaker would put ids into the tables and the report. Add a column "
    "with a label for each speaker that you may share, such as A and B, and group by that."
)


def divided(
    groups: Groups, merges: bool, settings: SelectionSettings, findings: Findings
) -> Groups:
    """Give every speaker a side. Unusable utterances stay, so that merged groups count them."""
    folds, same_speakers = settings.folds, settings.split == "utterances"
    if merges and not same_speakers:
        groups = merge_ages(groups, lambda run: len(_speakers(run)) >= (folds or 2))
    elif not (settings.groups or same_speakers):
        groups = pooled_if_lone(groups, findings)
    usable = usable_in(groups)
    entries = [entry for entries in usable.values() for entry in entries]
    column = "fold" if folds else "split"
    drawn = f"into {folds} folds" if folds else "with a quarter for test"
    if same_speakers:
        findings.notes.append(SAME_SPEAKERS)
    if same_speakers and (folds or not splits.shares_speakers(entries)):
        splits.draw_utterances(usable, folds, settings.seed)
        findings.notes.append(f"Utterances were split at random, {drawn} (seed {settings.seed}).")
    elif settings.split == "new" or not any(entry.value(column) for entry in entries):
        splits.draw_split(usable, folds, settings.seed)
        findings.notes.append(f"Speakers were split at random, {drawn} (seed {settings.seed}).")
    elif folds:
        splits.take_folds(entries, folds, findings)
    else:
        splits.take_split(entries, findings, same_speakers=same_speakers)
    if not folds:
        for entry in entries:
            _require_frames(entry)
        findings.usable(entries)
    if merges:
        groups = merge_ages(
            groups, lambda run: not splits.lacking([e for e in run if not e.fault], folds)
        )
    return groups


def check_groups(groups: Groups, settings: SelectionSettings, findings: Findings) -> None:
    with findings.gathering():
        require_own_folders(groups, "The groups")
    for name, entries in groups.items():
        if sides := splits.lacking([e for e in entries if not e.fault], settings.folds):
            findings.errors["group with too few speakers"].append(
                f'Group "{name}" has {counted(len(_speakers(entries)), "usable speaker")}, and '
                f"none for {' or '.join(sides)}. Change groups to widen it or leave it out, "
                "name it in test_only, or test on the training speakers with `split: utterances`."
            )


def usable_in(groups: Groups) -> Groups:
    return {name: [e for e in entries if not e.fault] for name, entries in groups.items()}


def _speakers(entries: Sequence[Entry]) -> set[str]:
    return {entry.speaker for entry in entries if not entry.fault}


def _require_frames(entry: Entry) -> None:
    """A test utterance stays however short: dropping what is hard would flatter the accuracy."""
    if entry.split == "train":
        phones = sum(1 + min([way.count(" ") for way in ways]) for _, ways in entry.words)
        if frames_in(entry.seconds) < FRAMES_A_PHONE * phones + FRAMES_OF_SILENCE:
            entry.fault = (
                "too few frames for its phones",
                (
                    f"{entry.seconds:g} s is too short for {counted(phones, 'phone')}. "
                    "Check that the transcript belongs to the recording."
                ),
            )
