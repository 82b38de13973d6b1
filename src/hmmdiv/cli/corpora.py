"""`hmmdiv score` and `hmmdiv variants`: a trained model on a study's corpus."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hmmdiv.cli.init import DEFAULT_CONFIG
from hmmdiv.cli.recordings import Models

if TYPE_CHECKING:
    import pandas as pd

Configs = Annotated[
    list[Path] | None,
    typer.Argument(help="The config that names the corpus and its groups. Default: study.yaml."),
]


def score(
    models: Models,
    configs: Configs = None,
    everything: Annotated[
        bool, typer.Option("--everything", help="Score the training utterances too.")
    ] = False,
) -> None:
    """Print the models' phone accuracy on each group of a corpus, as TSV. Trains nothing."""
    from hmmdiv.uses import other_corpus

    _print(other_corpus.score(models, configs or DEFAULT_CONFIG, everything=everything))


def variants(
    models: Models,
    configs: Configs = None,
    seed: Annotated[int, typer.Option(min=0, help="For the samples of each word.")] = 0,
) -> None:
    """Print how often each group says each listed pronunciation, as TSV."""
    from hmmdiv.uses.variants import pronunciation_variants

    _print(pronunciation_variants(models, configs or DEFAULT_CONFIG, seed=seed))


def _print(table: "pd.DataFrame") -> None:
    from hmmdiv.files.tsv import print_rows

    cells = table.astype(object).where(table.notna(), None)
    print_rows(sys.stdout, list(table.columns), cells.to_numpy().tolist())
