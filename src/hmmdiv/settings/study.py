"""A whole study's settings, as a config file gives them."""

from typing import Any

from pydantic import Field, field_validator, model_validator

from hmmdiv.settings.corpus import SelectionSettings
from hmmdiv.settings.diagnostics import DiagnosticsSettings
from hmmdiv.settings.names import require_own_folders
from hmmdiv.settings.recipe import Recipe, RecipeSections
from hmmdiv.settings.report import ReportSettings

DEFAULT_OUTPUT = "results/study"


class Study(RecipeSections, SelectionSettings):
    """Only `corpus` is required. Relative paths start at the working directory."""

    output: str = Field(DEFAULT_OUTPUT, min_length=1, description="The folder for all results.")
    recipes: list[Recipe] = Field(
        default_factory=list,
        max_length=100,
        description="Each has a name and overrides the five sections by key; lists replace. "
        "Without any there is one, named `default`.",
    )
    diagnostics: DiagnosticsSettings = Field(default_factory=DiagnosticsSettings)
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
    def _recipes_have_own_folders(cls, recipes: list[Recipe]) -> list[Recipe]:
        require_own_folders((recipe.name for recipe in recipes), "The recipes")
        return recipes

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


def _overridden(base: Any, override: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return {**base, **{key: _overridden(base.get(key), value) for key, value in override.items()}}
