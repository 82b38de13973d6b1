"""report.html: one file that needs no network and no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hmmdiv.analysis import summary
from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.report.exhibits import Made
from hmmdiv.report.explorer import explorer_data
from hmmdiv.report.findings import recipe_findings, recipes_finding
from hmmdiv.report.view import View


def page_html(study: View, made: list[Made], figures: Path) -> str:
    """The page, with the PNG files of `made` taken from `figures`."""

    def embedded(name: str) -> Markup:
        return Markup(base64.b64encode((figures / name).read_bytes()).decode())

    # By section, then recipe, then exhibit; what is left is one for each group.
    sections: dict[str, dict[str | None, dict[str, list[Made]]]] = {}
    for one in made:
        exhibits = sections.setdefault(one.section, {}).setdefault(one.recipe, {})
        exhibits.setdefault(one.name, []).append(one)
    settings: dict[str, dict[str, str]] = {}
    for recipe, key, text in study.rows("settings")[["recipe", "key", "text"]].to_numpy():
        settings.setdefault(recipe, {})[key] = text
    corpus = study.rows("corpus")
    environment = Environment(
        loader=PackageLoader("hmmdiv.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html").render(
        synthetic=summary.SYNTHETIC if study.synthetic else "",
        recipes=study.recipes,
        findings={recipe: recipe_findings(study.of(recipe)) for recipe in study.recipes},
        recipes_finding=recipes_finding(study),
        corpus=dict(zip(corpus["key"], corpus["text"], strict=True)),
        notes=list(study.rows("corpus", key="note")["text"]),
        totals=study.of(study.recipes[0]).rows("groups")[["utterances", "hours"]].sum(),
        measures=set(study.rows("correlations")["measure"]),
        skipped=int(study.rows("skipped")["utterances"].sum()),
        sections=sections,
        embedded=embedded,
        explorer=explorer_data(study),
        settings=settings,
        versions=study.rows("versions").to_numpy().tolist(),
        bootstrapped=study.bootstrapped,
        few_speakers=FEW_SPEAKERS,
    )
