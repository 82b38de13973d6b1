"""`hmmdiv words`: the confusable pairs of a word list, or its most distinct words."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hmmdiv.errors import InputError


def words(
    models: Annotated[
        Path, typer.Argument(help="A model set: hmmdiv's .npz, or HTK's or Kaldi's text.")
    ],
    words: Annotated[
        Path, typer.Argument(help='A word or phrase on each line, or a table with a column "word".')
    ],
    choose: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Print the N most distinct words instead."),
    ] = None,
    closest: Annotated[
        int | None,
        typer.Option(min=1, metavar="K", help="Print only the K closest pairs. Default: all."),
    ] = None,
    lexicon: Annotated[
        list[Path] | None,
        typer.Option(help="Pronunciations that come before the model's own and CMUdict's."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the samples of each word.")] = 0,
    phones: Annotated[
        Path | None, typer.Option(help="Kaldi's phones.txt, if it is not beside the model.")
    ] = None,
) -> None:
    """Print pairs of words as TSV, the most confusable first, or choose distinct words."""
    import numpy as np

    from hmmdiv.corpus.findings import counted
    from hmmdiv.files.tsv import print_rows, protect
    from hmmdiv.recognizer.loading import load_models
    from hmmdiv.uses.vocabulary import Vocabulary

    if choose and closest:
        raise InputError("--choose prints words, and --closest prints pairs. Give one of them.")
    vocabulary = Vocabulary(load_models(models, phones), words, lexicon or ())
    names = vocabulary.words
    if vocabulary.repeats:
        print(f"{words}: left out {counted(vocabulary.repeats, 'repeat')}.", file=sys.stderr)
    if choose:
        print(*map(protect, vocabulary.choose(choose, seed)), sep="\n")
        return
    if len(names) < 2:
        raise InputError(f'{words} has only "{names[0]}". Give at least two different words.')
    first, second = np.triu_indices(len(names), 1)
    values = vocabulary.divergences(seed)[first, second]
    order = values.argsort(kind="stable")[:closest]
    rows = ((names[first[k]], names[second[k]], f"{values[k]:.4f}") for k in order)
    print_rows(sys.stdout, ("word", "other", "divergence"), rows)
