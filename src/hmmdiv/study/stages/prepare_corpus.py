"""Reads and checks the corpus, and writes the manifest."""

import json
import sys
from collections import Counter
from pathlib import Path

from hmmdiv.corpus.findings import counted
from hmmdiv.corpus.manifest import write_manifest
from hmmdiv.corpus.missing_words import write_missing_words
from hmmdiv.corpus.overview import GroupSize, attribute_table, describe, fingerprint, group_size
from hmmdiv.corpus.prepare import Prepared, prepare
from hmmdiv.corpus.sources import write_sources
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import write_rows
from hmmdiv.files.whole import write_text
from hmmdiv.settings.corpus import PhoneMap, SelectionSettings
from hmmdiv.study.layout import Layout


def run(
    output: Path,
    settings: SelectionSettings,
    sample_rate: int,
    recipe_maps: dict[str, PhoneMap] | None = None,
) -> None:
    """Write the files under corpus/, or raise an InputError that tells every problem."""
    layout = Layout(output)
    prepared = prepare(settings, sample_rate, layout.corpus, recipe_maps)
    findings = prepared.findings
    for line in describe(prepared) + write_missing_words(layout.corpus, findings.missing_words):
        print(line, file=sys.stderr)
    if findings.errors:
        raise InputError("\n".join(["the study cannot run.", *findings.describe_errors()]))

    write_manifest(layout.utterances, (u for group in prepared.groups.values() for u in group))
    skipped = sorted((e.name, reason, kind, e.group) for e, kind, reason in findings.skipped)
    write_rows(layout.skipped, ("utterance", "reason", "kind", "group"), skipped)
    write_rows(layout.groups, GroupSize._fields, (group_size(*g) for g in prepared.groups.items()))
    write_rows(layout.scoring_map, ("phone", "scored_as"), sorted(prepared.scoring_map.items()))
    merges = ((name, *pair) for name, one in prepared.recipe_maps.items() for pair in one.items())
    write_rows(layout.recipe_maps, ("recipe", "phone", "merged"), merges)
    write_rows(layout.attributes, *attribute_table(prepared))
    _write_split(layout.corpus / "split.tsv", settings, prepared)
    _write_summary(layout.summary, settings, prepared)
    write_sources(layout.sources, findings.sources.items())


def _write_split(path: Path, settings: SelectionSettings, prepared: Prepared) -> None:
    """Write the split as a speakers table, unless that very file was given back as one."""
    name = f"/{path.name}"
    given = (Path(source) for source in prepared.findings.sources if source.endswith(name))
    if path.resolve() not in map(Path.resolve, given):
        rows = ((speaker, *side) for speaker, side in sorted(prepared.sides.items()))
        by = "utterance" if settings.split == "utterances" else "speaker"
        write_rows(path, (by, "split", "fold"), rows)


def _write_summary(path: Path, settings: SelectionSettings, prepared: Prepared) -> None:
    kinds = Counter(kind for _, kind, _ in prepared.findings.skipped)
    skips = [
        f"Skipped {counted(count, 'utterance')}: {kind}." for kind, count in sorted(kinds.items())
    ]
    summary = {
        "format": settings.corpus.format,
        "synthetic": prepared.synthetic,
        "same_speakers": settings.split == "utterances",
        "seed": settings.seed,
        "credit": prepared.credit,
        "fingerprint": fingerprint(prepared),
        "notes": prepared.findings.notes + skips,
    }
    write_text(path, json.dumps(summary, indent=2, ensure_ascii=False) + "\n")
