"""`hmmdiv check`: what is in a study's corpus, and what is wrong with it."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from hmmdiv.cli.init import DEFAULT_CONFIG


def check(
    configs: Annotated[
        list[Path] | None,
        typer.Argument(help="The study's config; later files override. Default: study.yaml."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List every problem, not just ten of each kind.")
    ] = False,
) -> None:
    """Count the corpus by group and split, and list its problems. Trains nothing."""
    from hmmdiv.corpus.findings import SHOWN_OF_A_KIND
    from hmmdiv.corpus.missing_words import write_missing_words
    from hmmdiv.corpus.overview import attribute_table, describe
    from hmmdiv.corpus.prepare import prepare
    from hmmdiv.corpus.sources import needs_download
    from hmmdiv.settings.load import load_study
    from hmmdiv.study.attributes import require_columns
    from hmmdiv.study.layout import Layout
    from hmmdiv.study.ownership import require_usable

    study = load_study(configs := configs or [DEFAULT_CONFIG])
    require_usable(study, configs)
    if path := needs_download(study.corpus):
        print(f"The settings are valid. The corpus is not in {path} yet; the study downloads it.")
        return
    sample_rate = max(recipe.features.sample_rate for recipe in study.recipes)
    with tempfile.TemporaryDirectory() as workspace:
        prepared = prepare(study.selection, sample_rate, Path(workspace), study.recipe_maps)
    findings, limit = prepared.findings, None if everything else SHOWN_OF_A_KIND
    if study.breakdown and prepared.groups:
        with findings.gathering():
            require_columns(study.breakdown, attribute_table(prepared)[0])
    lines = [
        *describe(prepared, limit),
        *write_missing_words(Layout(study.output).corpus, findings.missing_words),
        *findings.describe_errors(limit),
        "The study cannot run." if findings.errors else "The study can run.",
    ]
    typer.echo("\n".join(lines))
    if findings.errors:
        raise typer.Exit(1)
