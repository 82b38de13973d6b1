"""Groups that train no models, and on which the other groups' models are tested."""

from collections.abc import Collection

from hmmdiv.corpus.findings import Findings, counted, some_of
from hmmdiv.corpus.groups import Groups
from hmmdiv.corpus.selection import value_key
from hmmdiv.corpus.splits import draw_split
from hmmdiv.errors import InputError
from hmmdiv.settings.corpus import SelectionSettings


def with_listed(settings: SelectionSettings) -> SelectionSettings:
    """Returns the settings with the test-only groups among `groups`, if any are listed there."""
    if not settings.groups:
        return settings
    listed = set(map(value_key, settings.groups))
    more = [name for name in settings.test_only if value_key(name) not in listed]
    return settings.model_copy(update={"groups": [*settings.groups, *more]})


def set_apart(groups: Groups, names: Collection[str]) -> tuple[Groups, Groups]:
    """Returns the groups that train, and those of these names."""
    wanted = set(map(value_key, names))
    if unknown := wanted - set(map(value_key, groups)):
        raise InputError(
            f"test_only: there is no group {some_of(unknown)}. Choose from {some_of(groups)}, or "
            "list the groups that you mean under `groups`."
        )
    apart = {name: entries for name, entries in groups.items() if value_key(name) in wanted}
    if apart and len(apart) == len(groups):
        raise InputError("test_only names every group. Leave one out of it, to train models on.")
    return {name: entries for name, entries in groups.items() if name not in apart}, apart


def for_test(
    apart: Groups, trained: Groups, settings: SelectionSettings, findings: Findings
) -> Groups:
    """Returns the test-only groups' utterances, each for models that have not met its speaker."""
    sides = {e.speaker: e for entries in trained.values() for e in entries if not e.fault}
    if settings.split == "utterances":
        sides = {}
    strangers = {name: [e for e in apart[name] if e.speaker not in sides] for name in apart}
    draw_split(strangers, settings.folds, settings.seed)
    tested: Groups = {}
    for name, entries in apart.items():
        tested[name] = []
        for entry in entries:
            known = sides.get(entry.speaker)
            entry.split, entry.fold = "test", known.fold if known else entry.fold
            if not known or known.fold or known.split == "test":
                tested[name].append(entry)
        if cut := len(entries) - len(tested[name]):
            findings.notes.append(
                f"Left out {counted(cut, 'utterance')} of the test-only group {name}, because "
                "their speakers train another group's models."
            )
        if all(entry.fault for entry in tested[name]):
            findings.errors["group with too few speakers"].append(
                f'The test-only group "{name}" has no usable speaker who does not also train '
                "another group's models. Take it out of test_only and groups."
            )
    return tested
