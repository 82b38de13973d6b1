"""A recipe's series of models: first on all groups together, if it pools them, then on each."""

from collections import deque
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


def final_models(dataset: Dataset, recipe: RecipeSections) -> dict[str, ModelSet]:
    """Returns each group's last models, as the workflow's jobs train them on this speech."""
    pooled, own_from = None, recipe.training.pooled_iterations + 1
    if recipe.pools_groups:
        data = TranscribedDataset(dataset)
        pooled = flat_start(data, recipe)
        for iteration in train(pooled, data, recipe.training, range(1, own_from)):
            pooled = iteration.models
    models, own = {}, range(own_from, recipe.training.iterations + 1)
    for group, part in dataset.by_group().items():
        if pooled is not None and not own:
            models[group] = with_transcripts(part.utterances)(pooled)
        else:
            series = train_group(TranscribedDataset(part), recipe, own, pooled)
            models[group] = deque(series, maxlen=1)[0].models
    return models
