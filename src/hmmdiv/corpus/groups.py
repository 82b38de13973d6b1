"""Puts utterances into groups, by age or by any other columns."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import combinations

from hmmdiv.corpus.ages import Band, parse_age, parse_band, whole_months
from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted, some_of
from hmmdiv.corpus.selection import require_column, value_key
from hmmdiv.corpus.speakers import NOT_IN_TABLE
from hmmdiv.errors import InputError
from hmmdiv.files.table import column_key
from hmmdiv.settings.corpus import SelectionSettings

MAX_GROUPS = 500
JOINER = "/"
EVERYONE = "all"
"""The only group of a study that is grouped by nothing."""
NO_AGE, NO_VALUE = "no age", "no value to group by"

# Common Voice's ages, which do not sort as text.
_DECADES = "teens twenties thirties fourties forties fifties sixties seventies eighties nineties"

Groups = dict[str, list[Entry]]
"""Each group's utterances, in display order."""
Rule = tuple[Band | str, ...]
Key = tuple[int | str, ...]


class Grouping:
    """The columns that make groups. Age is a number unless the corpus gives it in words."""

    def __init__(
        self, entries: Sequence[Entry], settings: SelectionSettings, findings: Findings
    ) -> None:
        self.columns = [column_key(column) for column in settings.group_by]
        if self.columns == ["age"] and not settings.groups and _has_no_ages(entries, findings):
            self.columns = []
            findings.notes.append(f"The corpus gives no ages, so it is one group, {EVERYONE}.")
        if settings.groups and not self.columns:
            raise InputError("groups: group_by is empty. Name a column there, or remove groups.")
        for column in self.columns:
            require_column(entries, column, "group_by")
        ages = {text: parse_age(text) for text in {entry.value("age") for entry in entries}}
        for entry in entries:
            entry.age = ages[entry.value("age")]
        self.numeric = any(ages.values())
        self.listed = settings.groups
        self.merges = self.numeric and self.columns == ["age"] and not self.listed

    def assign(self, entries: Sequence[Entry], findings: Findings) -> Groups:
        """Set each entry's group, or its fault. Those outside the listed groups get neither."""
        members: dict[Key, list[Entry]] = defaultdict(list)
        for entry in entries:
            key = tuple(self._value(entry, column) for column in self.columns)
            if "" not in key:
                members[key].append(entry)
            elif not entry.fault:
                column = self.columns[key.index("")]
                entry.fault, entry.place = self._fault(entry, column), entry.place_of(column)
        groups = self._listed(self.listed, members) if self.listed else self._found(members)
        if empty := [f'"{name}"' for name, group in groups.items() if not group]:
            found = {JOINER.join(map(_shown, key)) for key in members}
            findings.errors["group with too few speakers"].append(
                f"groups: no utterance is in {', '.join(empty)}. Choose from what the corpus has: "
                f"{some_of(found, _display_order)}."
            )
        if outside := sum(map(len, members.values())) - sum(map(len, groups.values())):
            findings.notes.append(f"Left out {counted(outside, 'utterance')} in no listed group.")
        if self.numeric and "age" not in self.columns:
            for entry in entries:
                if entry.age is None and entry.value("age"):
                    message = f"{entry.place_of('age')}: {self._fault(entry, 'age')[1]}"
                    findings.warnings["unusable age"].append(message)
        groups = _labelled({name: group for name, group in groups.items() if group})
        self._charge_to_speakers(entries, groups)
        return groups

    def unplaced(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries that are lost because their group is unknown."""
        # Ages in words are Common Voice's, where giving one is optional and many do not.
        optional = () if self.numeric else (NO_AGE,)
        return [
            entry
            for entry in entries
            if entry.fault and not entry.group and entry.fault[0] not in optional
            if self.lacks_value(entry)
        ]

    def _charge_to_speakers(self, entries: Sequence[Entry], groups: Groups) -> None:
        """Count an unplaced entry as lost by the one group that has the rest of its speaker."""
        homes = defaultdict(set)
        for entry in entries:
            if entry.group and entry.speaker:
                homes[entry.speaker].add(entry.group)
        for entry in self.unplaced(entries):
            if len(homes[entry.speaker]) == 1:
                (entry.group,) = homes[entry.speaker]
                groups[entry.group].append(entry)

    def lacks_value(self, entry: Entry) -> bool:
        """Whether it is unknown which group an entry belongs in."""
        return any(self._value(entry, column) == "" for column in self.columns)

    def _is_age(self, column: str) -> bool:
        return column == "age" and self.numeric

    def _value(self, entry: Entry, column: str) -> int | str:
        if self._is_age(column):
            return "" if entry.age is None else whole_months(entry.age)
        return entry.speaker if column == "speaker" else value_key(entry.value(column))

    def _fault(self, entry: Entry, column: str) -> tuple[str, str]:
        if text := entry.value(column):
            return "unusable age", (
                f'age "{text}" of speaker "{entry.speaker}" is not an age. '
                "Write years (6, 6.5) or years;months (6;03)."
            )
        return NO_AGE if column == "age" else NO_VALUE, (
            f'speaker "{entry.speaker}" has no {column}. Add it there or in a speakers table.'
        )

    def _found(self, members: dict[Key, list[Entry]]) -> Groups:
        """A group for each year of age and each value."""
        by_year: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for key, entries in members.items():
            by_year[tuple(map(_shown, key))] += entries
        _require_few(len(by_year))
        groups: Groups = {}
        for values in sorted(by_year, key=lambda values: [*map(_display_order, values)]):
            entries = by_year[values]
            name = JOINER.join(
                value if self._is_age(column) else min(entry.value(column) for entry in entries)
                for column, value in zip(self.columns, values, strict=True)
            )
            groups.setdefault(name or EVERYONE, []).extend(entries)
        return groups

    def _listed(self, names: Sequence[str], members: dict[Key, list[Entry]]) -> Groups:
        _require_few(len(names))
        rules = [(name, self._rule(name)) for name in names]
        if overlaps := [
            f'"{name}" and "{other}"'
            for (name, rule), (other, others) in combinations(rules, 2)
            if all(map(_overlap, rule, others))
        ]:
            raise InputError(
                f"groups: these overlap: {some_of(overlaps)}. Ranges include both their ends, "
                "so write 6-7 and 8-10."
            )
        groups: Groups = {name: [] for name in names}
        for key, entries in members.items():
            point = [Band(v, v) if isinstance(v, int) else v for v in key]
            for name, rule in rules:
                if all(map(_overlap, rule, point)):
                    groups[name] += entries
        return groups

    def _rule(self, name: str) -> Rule:
        parts = name.split(JOINER, len(self.columns) - 1)
        if len(parts) < len(self.columns):
            raise InputError(
                f'groups: "{name}" needs a value for each column. '
                f"Write it as {JOINER.join(self.columns)}."
            )
        rule: list[Band | str] = []
        for column, part in zip(self.columns, parts, strict=True):
            if not self._is_age(column):
                rule.append(part.strip() if column == "speaker" else value_key(part))
            elif band := parse_band(part):
                rule.append(band)
            else:
                raise InputError(
                    f'groups: "{part}" is not an age or a range of ages. Write 6, 8-10, 18+ or '
                    "2;0-2;5, or set group_by to the column that it comes from."
                )
        return tuple(rule)


def _has_no_ages(entries: Sequence[Entry], findings: Findings) -> bool:
    """False too if the ages may only have been missed: under another heading, or other ids."""
    columns = {column for entry in entries for column, text in entry.columns.items() if text}
    hinted = any(re.search(r"(?<![a-z])age|birth|dob|years|months", column) for column in columns)
    return not hinted and NOT_IN_TABLE not in findings.warnings


def merge_ages(groups: Groups, enough: Callable[[list[Entry]], bool]) -> Groups:
    """Join each age to the next until it has enough. What is left joins the last group."""
    runs: list[tuple[list[str], list[Entry]]] = []
    for name, entries in groups.items():
        if not runs or enough(runs[-1][1]):
            runs.append(([], []))
        runs[-1][0].extend(name.split("-"))
        runs[-1][1].extend(entries)
    if len(runs) > 1 and not enough(runs[-1][1]):
        ages, entries = runs.pop()
        runs[-1][0].extend(ages)
        runs[-1][1].extend(entries)
    return _labelled(
        {ages[0] if len(ages) == 1 else f"{ages[0]}-{ages[-1]}": run for ages, run in runs}
    )


def pooled_if_lone(groups: Groups, findings: Findings) -> Groups:
    """One group of everyone, if no group has the two speakers that a split needs."""
    if len(groups) < 2 or any(len({e.speaker for e in group}) > 1 for group in groups.values()):
        return groups
    findings.warnings["groups of one speaker"].append(
        f"group_by: each of {some_of(groups)} has one speaker, who cannot both train and test, so "
        f"they are one group, {EVERYONE}. To compare groups, give each at least two speakers."
    )
    return _labelled({EVERYONE: [entry for group in groups.values() for entry in group]})


def _labelled(groups: Groups) -> Groups:
    for name, entries in groups.items():
        for entry in entries:
            entry.group = name
    return groups


def _shown(value: int | str) -> str:
    """An age in months as whole years, and any other value as it is."""
    return str(value // 12) if isinstance(value, int) else value


def _overlap(one: Band | str, other: Band | str) -> bool:
    if isinstance(one, Band) and isinstance(other, Band):
        return one.first <= other.last and other.first <= one.last
    return one == other


def _display_order(value: str) -> tuple[int, list[str | float]]:
    """Numbers in a value sort as numbers, so that grade 10 follows grade 9."""
    decades = _DECADES.split()
    pieces = [float(p) if at % 2 else p for at, p in enumerate(re.split(r"(\d+)", value))]
    return decades.index(value) if value in decades else len(decades), [*pieces, value]


def _require_few(groups: int) -> None:
    if groups > MAX_GROUPS:
        raise InputError(
            f"group_by: there would be {groups} groups, and the limit is {MAX_GROUPS}. "
            "Group by another column, or list fewer under groups."
        )
