from pathlib import Path

import pytest

from hmmdiv.settings.load import parse_study, read_config
from hmmdiv.settings.recipe import RecipeSections

CONFIG = Path(__file__).parents[2] / "config"


@pytest.mark.parametrize(
    ("features", "training", "message"),
    [
        ({}, {"fmllr_at": [17]}, "past the last iteration, 16"),
        ({}, {"pooled_iterations": 17}, "past the last iteration, 16"),
        ({}, {"pooled_iterations": 12}, "Raise pooled_iterations to 13"),
        ({}, {"mmi_iterations": 84}, "100 iterations"),
        ({"splice": 1}, {}, "gives 39 features"),
        ({"splice": 4}, {"fmllr_at": [4]}, "by iteration 4"),
        ({"splice": 4}, {"lda_at": 15, "pooled_iterations": 14}, "by iteration 14"),
        ({"splice": 4}, {"lda_at": 17, "mmi_iterations": 2}, "by iteration 16"),
    ],
)
def test_a_schedule_that_cannot_run_is_refused(features, training, message):
    with pytest.raises(ValueError, match=message):
        RecipeSections(features=features, training=training)


def test_best_is_one_recipe_of_the_default_size_for_any_corpus():
    assert list(read_config([CONFIG / "best.yaml"])) == ["recipes"]
    (best,) = parse_study(read_config([CONFIG / "config.yaml", CONFIG / "best.yaml"])).recipes
    assert (best.name, best.model.states, best.training.mixtures[-1]) == ("best", 3, 8)


def test_the_example_compares_recipes_with_the_default():
    study = parse_study(read_config([CONFIG / "config.yaml", CONFIG / "recipes.yaml"]))
    assert study.recipes[0].name == "default"
    assert len(study.recipes) > 2
