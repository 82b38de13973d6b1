"""The bigram, weight and penalty with which a study searches the phone loop."""

from collections.abc import Iterator

from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.bigram import chosen_bigram
from hmmdiv.model.model_set import Bigram, ModelSet
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.study.layout import Experiment, Layout

TUNED = ("bigram_weight", "insertion_penalty")
_RECORDED = ("bigram", *TUNED)


def tuned(
    settings: RecognitionSettings, layout: Layout, recipe: str, fold: int | None
) -> RecognitionSettings:
    """The settings with the weight and penalty that recognition uses, which `tune` may choose."""
    if not settings.tune:
        return settings
    best, *_ = read_rows(layout.tuning(recipe, fold))
    return settings.model_copy(update={key: float(best[key]) for key in TUNED})


def study_bigram(
    models: ModelSet, settings: RecognitionSettings, layout: Layout, fold: int | None
) -> Bigram:
    """The bigram that the settings ask for. Only a shared one needs the manifest."""

    def training() -> Iterator[Utterance]:
        yield from (u for u in read_manifest(layout.utterances) if u.split_in(fold) == "train")

    return chosen_bigram(models, settings, training())


def record_search(experiment: Experiment, settings: RecognitionSettings, perplexity: float) -> None:
    """Keep what was used beside the hypotheses, where it changes only when they do."""
    row = (round(perplexity, 4), *(getattr(settings, key) for key in _RECORDED))
    write_rows(experiment.bigram, ("perplexity", *_RECORDED), [row])


def recorded_search(experiment: Experiment) -> RecognitionSettings | None:
    """What gave the cell's hypotheses, if it has been recognised."""
    for row in read_rows(experiment.bigram) if experiment.bigram.exists() else ():
        if row.keys() >= set(_RECORDED):
            return RecognitionSettings.model_validate({key: row[key] for key in _RECORDED})
    return None
