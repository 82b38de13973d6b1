"""How a group's training takes over from that of all groups together."""

from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.flat_start import flat_start, with_transcripts


def group_start(
    data: TranscribedDataset, recipe: RecipeSections, pooled: ModelSet | None
) -> ModelSet:
    """The models before the group's own first iteration.

    `pooled` are those after the last pooled iteration or, if only the warps are shared, at the
    flat start.
    """
    if pooled is None:
        return flat_start(data, recipe)
    if recipe.training.pooled_iterations:
        return with_transcripts(data.dataset.utterances)(pooled)
    return flat_start(data, recipe, pooled.front_end.warp_reference)


def prior_of(recipe: RecipeSections, pooled: ModelSet | None) -> ModelSet | None:
    """What MAP draws a group's models towards."""
    return pooled if recipe.training.pooled_iterations else None
