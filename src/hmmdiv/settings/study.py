"""A whole study's settings, as a config file gives them."""

from typing import Annotated, Any

from pydantic import Field, ValidationInfo, field_validator, model_validator

from hmmdiv.settings.corpus import OneOrMore, PhoneMap, SelectionSettings
from hmmdiv.settings.diagnostics import DiagnosticsSettings
from hmmdiv.settings.names import require_own_folders
from hmmdiv.settings.recipe import Recipe, RecipeSections
from hmmdiv.settings.report import ReportSettings

DEFAULT_OUTPUT = "results/study"


class Study(RecipeSections, SelectionSettings):
    """Only `corpus` is required. Relative paths start at the working directory."""

    output: str = Field(DEFAULT_OUTPUT, min_length=1, description="The folder for all results.")
    # The recipes that it adds say all that it means, so it is left out of every dump.
    speaker_shares: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        [],
        max_length=20,
        exclude=True,
        description="For learning curves: adds a copy of each recipe that trains on each of these "
        "shares of the speakers, with a name such as `default 25%`.",
    )
    recipes: list[Recipe] = Field(
        default_factory=list,
        max_length=100,
        description="Each has a name and overrides the five sections by key; lists replace. "
        "Without any there is one, named `default`.",
    )
    breakdown: OneOrMore = Field(
        [],
        max_length=20,
        description="Columns of the corpus or its speakers tables by which to give accuracy too. "
        "Changing it trains nothing again.",
    )
    diagnostics: DiagnosticsSettings = Field(
        default_factory=DiagnosticsSettings, validate_default=True
    )
    report: ReportSettings = Field(default_factory=ReportSettings)
    # No result depends on it, so it is left out of every dump and record of the settings.
    iterations_per_job: int | None = Field(
        None,
        ge=1,
        exclude=True,
        description="On a cluster, split training and recognition into jobs of this many "
        "iterations. Results do not change.",
    )

    @model_validator(mode="before")
    @classmethod
    def _recipes_inherit(cls, given: Any) -> Any:
        """Complete each recipe with the top-level sections. Wrong types pass on to be refused."""
        recipes = given.get("recipes") or [{"name": "default"}]
        if not isinstance(recipes, list):
            return given
        shared = {key: given[key] for key in RecipeSections.model_fields if key in given}
        return {**given, "recipes": [_overridden(shared, recipe) for recipe in recipes]}

    @field_validator("recipes")
    @classmethod
    def _with_shares(cls, recipes: list[Recipe], info: ValidationInfo) -> list[Recipe]:
        """Add a copy of each recipe for each share of the speakers, and check their folders."""
        shares = sorted({*info.data.get("speaker_shares", ())} - {1})
        recipes = [*recipes, *(_on_share(recipe, share) for recipe in recipes for share in shares)]
        require_own_folders((recipe.name for recipe in recipes), "The recipes")
        return recipes

    @field_validator("diagnostics")
    @classmethod
    def _tests_the_test_only(
        cls, settings: DiagnosticsSettings, info: ValidationInfo
    ) -> DiagnosticsSettings:
        asked = settings.cross_groups or bool(info.data.get("test_only"))
        return settings.model_copy(update={"cross_groups": asked})

    @field_validator("output")
    @classmethod
    def _has_no_braces(cls, output: str) -> str:
        if "{" in output or "}" in output:
            raise ValueError("Snakemake reads braces as wildcards. Choose a folder without them")
        return output

    @property
    def selection(self) -> SelectionSettings:
        """The settings that the manifest depends on, and no others."""
        return SelectionSettings(
            **{key: getattr(self, key) for key in SelectionSettings.model_fields}
        )

    @property
    def recipe_maps(self) -> dict[str, PhoneMap]:
        """The phone map of each recipe that has one, by the recipe's name."""
        return {recipe.name: recipe.phone_map for recipe in self.recipes if recipe.phone_map}


def _on_share(recipe: Recipe, share: float) -> Recipe:
    whole = recipe.training.speaker_share
    training = recipe.training.model_copy(update={"speaker_share": share * whole})
    return recipe.model_copy(
        update={"name": f"{recipe.name} {100 * share:g}%", "training": training}
    )


def _overridden(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return {**base, **{key: _overridden(base.get(key), value) for key, value in override.items()}}
