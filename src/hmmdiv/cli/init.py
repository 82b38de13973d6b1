"""`hmmdiv init`: a commented config to start from."""

from pathlib import Path
from typing import Annotated

import typer

from hmmdiv.errors import InputError

DEFAULT_CONFIG = Path("study.yaml")

TEMPLATE = """\
# A study. Edit the corpus section, run `hmmdiv check` until it passes, then `hmmdiv run`.
# Relative paths start at the working directory. Remove a line's `# ` to use it.

output: results/study

corpus:
  ## table:  a CSV, TSV or Excel file with the columns audio, speaker, and text or phones;
  ##         optionally utterance, age, split, start, end, and any others to group by
  ## folder: a folder a speaker, with a transcript beside each recording:
  ##         .lab, .trn, .txt, Praat's .TextGrid, CHAT's .cha or ELAN's .eaf
  ## kaldi:  a data directory, or a folder that holds train and test
  ## timit, speechocean762: the corpus's own folder
  format: table
  path: recordings.csv

  ## A table with a row a speaker: speaker, age and whatever else you know.
  # speakers: speakers.csv

  ## Your tables' own names for the columns.
  # columns: {audio: file, speaker: child_id, text: prompt}

  ## Pronunciations. The default, cmudict, is American English.
  # lexicon: [cmudict, more-words.txt]

  ## The tier or CHAT speaker with the utterances, and the channel with their voice.
  # tier: child
  # channel: 1

  ## In a folder corpus, what names the speaker: folder, file or participant.
  # speaker_from: folder

  ## Keep or leave out rows by any column.
  # include: {task: [reading, naming]}
  # exclude: {speaker: [pilot*]}

  ## Fold phones before training, or for scoring alone: a mapping, or a file of two columns.
  # phone_map: {ZH: SH}
  # scoring_map: {AO: AA}

## Without `groups` there is one for each age. Ranges include both ends; 2;0-2;5 is in months.
## A corpus with no ages is one group, as is any with `group_by: []`.
# groups: [6, 7, 8-10, 11-15, 18+]
# group_by: age

## Accuracy by other columns too. Changing this trains nothing again.
# breakdown: [sex]

## Give every group the same training data, in `speech` or in `speakers`.
# equalize: speech

## The corpus's own train/test split is used if it has one. Draw a new one, or cross-validate.
# split: new
# folds: 5
# seed: 0

## The models: one entry of `mixtures` an iteration.
# model: {states: 3}
# training: {mixtures: [1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8]}
# recognition: {bigram: group}   # the search weights are chosen on held-out training speakers

## To compare ways of modelling, list recipes. Each overrides the lines above by key.
# recipes: [{name: default}, {name: five-states, model: {states: 5}}]
"""


def init(
    path: Annotated[Path, typer.Argument(help="The file to write.")] = DEFAULT_CONFIG,
) -> None:
    """Write a commented config. An existing file is never replaced."""
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(TEMPLATE)
    except FileExistsError:
        raise InputError(f"{path} is there already. Edit it, or give another name.") from None
    print(f"Wrote {path}. Describe your corpus in it, then run: hmmdiv check {path}")
