"""From a corpus of any format to the utterances of a study. `hmmdiv check` runs the same steps."""

import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hmmdiv.corpus import splits, untrained_groups
from hmmdiv.corpus.division import IDS_AS_GROUPS, check_groups, divided, usable_in
from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.equalize import equalized
from hmmdiv.corpus.findings import Findings, counted, some_of
from hmmdiv.corpus.groups import EVERYONE, Grouping, Groups
from hmmdiv.corpus.losses import check_losses
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.phone_map import common_classes, load_phone_map
from hmmdiv.corpus.pronounce import fold_entries, pronounce
from hmmdiv.corpus.readers import Corpus, Request, read_corpus
from hmmdiv.corpus.recordings import measure
from hmmdiv.corpus.selection import filtered, require_column
from hmmdiv.corpus.shared_audio import check_shared_audio
from hmmdiv.corpus.sources import require_present
from hmmdiv.corpus.speakers import join_speakers, unify_speakers
from hmmdiv.errors import InputError
from hmmdiv.files.table import column_key
from hmmdiv.settings.corpus import CorpusSettings, PhoneMap, SelectionSettings

_FIELDS = {"audio", "text", "phones", "start", "end"}


@dataclass
class Prepared:
    """A study's utterances. It can run only if the findings have no errors."""

    findings: Findings = field(default_factory=Findings)
    groups: dict[str, list[Utterance]] = field(default_factory=dict)
    """In display order, each sorted by speaker and then name."""
    sides: dict[str, tuple[str, int | None]] = field(default_factory=dict)
    """Each speaker's split and fold, those whom `equalize` leaves out included; or each
    utterance's, if the split is by utterance."""
    scoring_map: Mapping[str, str] = field(default_factory=dict)
    recipe_maps: dict[str, Mapping[str, str]] = field(default_factory=dict)
    attributes: dict[str, Mapping[str, str]] = field(default_factory=dict)
    """Each utterance's other columns, such as its speaker's sex."""
    credit: str | None = None
    synthetic: bool = False


def prepare(
    settings: SelectionSettings,
    sample_rate: int,
    workspace: Path,
    recipe_maps: Mapping[str, PhoneMap] | None = None,
    *,
    trains: bool = True,
) -> Prepared:
    """Read and check a corpus. Faults in it are gathered in the findings, not raised.

    Unless the study `trains`, no split is drawn: all is for test that the corpus does not mark for
    training, and a group needs no training speakers.
    """
    prepared, settings = Prepared(), untrained_groups.with_listed(settings)
    findings = prepared.findings
    with findings.gathering():
        require_present(settings.corpus)
        if settings.corpus.audio:
            findings.depend_on_link(settings.corpus.audio)
        corpus = read_corpus(Request(settings.corpus, findings, settings.seed, workspace))
        prepared.credit, prepared.synthetic = corpus.credit, corpus.synthetic
        entries = _selected(corpus.entries, settings, findings)
        groups: Groups = {}
        unplaced: list[Entry] = []
        grouping = None
        with findings.gathering():
            grouping = Grouping(entries, settings, findings)
            groups = grouping.assign(entries, findings)
            unplaced = grouping.unplaced(entries)
            entries = [entry for entry in entries if entry.group or grouping.lacks_value(entry)]
        entries = findings.usable(entries)
        _transcribe(entries, corpus, settings.corpus, prepared)
        _merge_for_recipes(entries, recipe_maps or {}, prepared)
        measure(entries, sample_rate, findings)
        check_shared_audio(findings.usable(entries), findings)
        if grouping:
            if trains:
                groups, apart = untrained_groups.set_apart(groups, settings.test_only)
                groups = divided(groups, grouping.merges, settings, findings)
                apart = untrained_groups.for_test(apart, groups, settings, findings)
                if "speaker" in grouping.columns and [*groups, *apart] != [EVERYONE]:
                    raise InputError(IDS_AS_GROUPS)
            else:
                groups, apart = {}, groups
                splits.all_for_test(entries, keep_training=settings.split != "new")
            check_losses(groups | apart, unplaced, settings.corpus.max_skipped, findings)
            _finish(groups, usable_in(apart), settings, prepared)
    return prepared


def _selected(entries: list[Entry], settings: SelectionSettings, findings: Findings) -> list[Entry]:
    """The rows that the study is about, with their speakers' columns, in a fixed order."""
    for entry in entries:
        entry.name = unicodedata.normalize("NFC", entry.name)
        entry.speaker = unicodedata.normalize("NFC", entry.speaker)
        entry.channel = entry.channel or settings.corpus.channel
        if not entry.speaker and not entry.fault:
            entry.fault = "no speaker", "there is no speaker. Name one."
    if not entries:
        raise InputError(f"corpus.path: {settings.corpus.path} has no utterances. Check the path.")
    unify_speakers(entries, findings)
    for table in settings.corpus.speakers:
        join_speakers(entries, Path(table).expanduser(), settings.corpus.columns, findings)
    for column in sorted({*map(column_key, settings.corpus.columns)} - _FIELDS):
        with findings.gathering():
            require_column(entries, column, "corpus.columns")
    entries = filtered(entries, settings.corpus, findings)
    if settings.split != "new" and not settings.folds:
        entries = splits.without_development(entries, findings)
    if not entries:
        raise InputError(
            "No utterance is left. Check corpus.include, corpus.exclude and the split."
        )
    first: dict[str, Entry] = {}
    for entry in entries:
        if first.setdefault(entry.name, entry) is not entry:
            findings.errors["duplicate ids"].append(
                f'{entry.place}: utterance "{entry.name}" is also at {first[entry.name].place}. '
                "Remove one, or give each its own name."
            )
    return sorted(entries, key=lambda entry: (entry.speaker, entry.name))


def _transcribe(
    entries: Sequence[Entry], corpus: Corpus, settings: CorpusSettings, prepared: Prepared
) -> None:
    findings = prepared.findings
    folding: Mapping[str, str] = {}
    with findings.gathering():
        pronounce(entries, settings, corpus.lexicon, findings)
        with findings.gathering():
            folding = _phone_map(settings.phone_map or {}, "corpus.phone_map", entries, findings)
        fold_entries(entries, folding)
    prepared.scoring_map = corpus.scoring_map
    if settings.scoring_map is not None:
        with findings.gathering():
            prepared.scoring_map = _phone_map(
                settings.scoring_map, "corpus.scoring_map", entries, findings
            )


def _merge_for_recipes(
    entries: Sequence[Entry], maps: Mapping[str, PhoneMap], prepared: Prepared
) -> None:
    """Merged units are easier to get right, so all recipes are scored on the merged classes."""
    findings = prepared.findings
    for recipe, source in maps.items():
        with findings.gathering():
            key = f'The phone_map of recipe "{recipe}"'
            prepared.recipe_maps[recipe] = _phone_map(source, key, entries, findings)
    if prepared.recipe_maps:
        prepared.scoring_map = common_classes(
            [prepared.scoring_map, *prepared.recipe_maps.values()]
        )
        findings.notes.append("Every recipe is scored on the classes that any recipe merges.")


def _phone_map(
    source: PhoneMap, key: str, entries: Sequence[Entry], findings: Findings
) -> dict[str, str]:
    folding = load_phone_map(findings.depend_on(source) if isinstance(source, str) else source)
    if not folding:
        return folding
    ways = {way for entry in entries for word in entry.words for way in word.pronunciations}
    phones = {phone for way in ways for phone in way.split()}
    if phones and (unused := folding.keys() - phones):
        # A map that does nothing, yet would with another case or no stress, is surely a mistake.
        near = {phone.upper().rstrip("012") for phone in unused} & {*map(str.upper, phones)}
        kinds = findings.errors if near and unused == folding.keys() else findings.warnings
        kinds["mapped phones that the corpus lacks"].append(
            f"{key} maps {some_of(unused)}, which no transcript has. Check their case, and "
            f"leave off stress marks and digits. The phones are: {' '.join(sorted(phones))}"
        )
    return folding


def _finish(groups: Groups, apart: Groups, settings: SelectionSettings, prepared: Prepared) -> None:
    findings = prepared.findings
    check_groups(groups, settings, findings)
    if not (groups or apart or findings.errors):
        raise InputError("No utterance has a value for every column of group_by. Fill them in.")
    groups = usable_in(groups)
    by = "utterance" if settings.split == "utterances" else "speaker"
    sides = (e for group in (apart | groups).values() for e in group)
    prepared.sides = {entry.value(by): (entry.split, entry.fold) for entry in sides}
    if settings.equalize and not findings.errors:
        before = sum(map(len, groups.values()))
        groups = equalized(groups, settings.equalize, settings.seed)
        cut = counted(before - sum(map(len, groups.values())), "utterance")
        findings.notes.append(f"Left out {cut} to give groups equal training {settings.equalize}.")
    for name, entries in (groups | apart).items():
        entries.sort(key=lambda entry: (entry.speaker, entry.name))
        prepared.groups[name] = utterances = [*map(_utterance, entries)]
        prepared.attributes |= {entry.name: entry.columns for entry in entries}
        if name in groups:
            _note_untrained(name, utterances, findings)


def _utterance(entry: Entry) -> Utterance:
    return Utterance(
        *(entry.name, entry.speaker, entry.group, entry.split, entry.audio, entry.seconds),
        *(entry.words, entry.start, entry.end, entry.channel, entry.age, entry.fold),
        rate=entry.rate,
    )


def _note_untrained(group: str, utterances: Sequence[Utterance], findings: Findings) -> None:
    """Name the phones that some test set has and its training set lacks."""
    parts: dict[object, set[str]] = {}
    for utterance in utterances:
        parts.setdefault(utterance.fold or utterance.split, set()).update(utterance.phones)
    spread = Counter(phone for phones in parts.values() for phone in phones)
    if unseen := [p for p, n in spread.items() if n == 1 and p not in parts.get("train", ())]:
        findings.notes.append(
            f"In group {group}, phones that are tested but never trained count as errors: "
            f"{some_of(unseen)}."
        )
