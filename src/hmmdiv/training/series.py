"""A recipe's series of models: first on all groups together, if it pools them, then on each."""

from collections.abc import Iterator

from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.flat_start import flat_start, with_transcripts
from hmmdiv.training.schedule import Iteration, train


def train_group(
    data: TranscribedDataset,
    recipe: RecipeSections,
    iterations: range,
    pooled: ModelSet | None,
    previous: ModelSet | None = None,
) -> Iterator[Iteration]:
    """Yields some of the iterations that follow the pooled ones, on one group's speech.

    `pooled` are the models after the last pooled iteration, which MAP takes as its prior, or the
    pooled flat start if only the warps are shared. `previous` are the group's own models before
    `iterations`, if it has any yet.
    """
    prior = pooled if recipe.training.pooled_iterations else None
    if previous is None and prior is not None:
        previous = with_transcripts(data.dataset.utterances)(prior)
    elif previous is None:
        previous = flat_start(data, recipe, pooled.front_end.warp_reference if pooled else None)
    return train(previous, data, recipe.training, iterations, prior)


def every_iteration(
    dataset: Dataset, recipe: RecipeSections
) -> Iterator[tuple[str, int, ModelSet]]:
    """Yields each group, iteration and models, as the workflow's jobs train them on this speech.

    A group's iterations come in order, but the pooled ones of all groups come first.
    """
    pooled, own_from, groups = None, recipe.training.pooled_iterations + 1, dataset.by_group()
    if recipe.pools_groups:
        data = TranscribedDataset(dataset)
        pooled = flat_start(data, recipe)
        setters = {group: with_transcripts(part.utterances) for group, part in groups.items()}
        for iteration in train(pooled, data, recipe.training, range(1, own_from)):
            pooled = iteration.models
            for group, for_the_group in setters.items():
                yield group, iteration.number, for_the_group(pooled)
    if own := range(own_from, recipe.training.iterations + 1):
        for group, part in groups.items():
            for iteration in train_group(TranscribedDataset(part), recipe, own, pooled):
                yield group, iteration.number, iteration.models


def final_models(dataset: Dataset, recipe: RecipeSections) -> dict[str, ModelSet]:
    """Returns each group's last models."""
    return {group: models for group, _, models in every_iteration(dataset, recipe)}
