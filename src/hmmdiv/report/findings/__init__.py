"""What the study found, in sentences that are written only where the tables support them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from hmmdiv.report.findings import accuracy, corpus, divergence, phones, recipes
from hmmdiv.report.view import View

Question = Callable[[View], Iterator[str]]
"""Yields the sentences of one paragraph, or none."""

QUESTIONS: dict[str, list[Question]] = {
    "Summary": [corpus.speech, accuracy.best_group, divergence.tracking, recipes.best_recipe],
    "Groups": [accuracy.group_differences, accuracy.only_tested, divergence.across_groups],
    "Breakdown": [accuracy.breakdown],
    "Phones": [phones.hardest, phones.closeness],
    "Divergence": [divergence.papers_claim, divergence.controls, divergence.model_sets],
    "Recipes": [recipes.lead, recipes.own_settings],
    "Corpus": [corpus.size],
}
"""By the section of `report.contents` that they open."""

_HEADINGS: dict[Question, str] = {
    corpus.speech: "What speech is this?",
    accuracy.best_group: "Who is recognised best?",
    divergence.tracking: "Does the divergence track accuracy?",
    recipes.best_recipe: "Which recipe is best?",
}
_OF_ONE_GROUP = (phones.hardest, phones.closeness)


class Finding(NamedTuple):
    """A paragraph about one recipe, or about one of its groups."""

    recipe: str
    group: str | None
    heading: str
    text: str


def section_findings(study: View, section: str) -> list[Finding]:
    """The paragraphs that open a section, for every recipe and group."""
    return [
        Finding(recipe, group, _HEADINGS.get(ask, ""), text)
        for ask in QUESTIONS.get(section, [])
        for recipe in study.main_recipes
        for group in (study.groups if ask in _OF_ONE_GROUP else [None])
        if (text := " ".join(ask(study.of(recipe, group))))
    ]
