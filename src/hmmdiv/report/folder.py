"""Read a tables/ folder, which may have been copied, cut down or saved again, and check it."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd
from pandas.api.types import is_numeric_dtype

from hmmdiv.analysis.tables import (
    FORMAT_VERSION,
    damaged,
    distinct,
    read_table,
    rows_where,
    text_columns,
)
from hmmdiv.errors import InputError

_COUNTS = "substitutions deletions insertions reference_phones"
_MODEL_SETS = (
    "recipe group base_recipe speaker_share final mixtures train_speakers train_hours accuracy "
    f"accuracy_low accuracy_high {_COUNTS} gadd"
)
# What the report reads.
_COLUMNS = {
    "across_groups": "recipe measure r r_low r_high rho reason",
    "add": "recipe group iteration method phone other add",
    "closer": "recipe group iteration method phone other",
    "common": "recipe group method phones gadd gadd_per_frame mean_phone_frames",
    "confusions": "recipe group phone heard count",
    "corpus": "key text",
    "correlations": "recipe group measure first_iteration last_iteration r r_low r_high rho "
    "r_differences r_partial r_partial_low r_partial_high reason",
    "group_differences": "recipe group other difference low high reason",
    "groups": "recipe group age speakers test_speakers few_test_speakers utterances hours "
    "train_speakers train_utterances shared_prompts skipped_share bigram_perplexity",
    "iterations": "recipe group iteration mixtures log_likelihood accuracy accuracy_low "
    f"accuracy_high gadd {_COUNTS}",
    "pairs": "recipe group method radd rate",
    "phone_correlations": "recipe group method pairs rho_confusion phones rho_recognised reason",
    "phones": "recipe group phone measured reason recognised mean_radd",
    "recipe_differences": "recipe other group difference low high reason",
    "recipe_ranks": "group measure pairs agreeing",
    "settings": "recipe key text",
    "skipped": "group kind utterances",
    "versions": "package version",
}
_OPTIONAL_COLUMNS = {
    "aligned": "recipe group utterances unaligned speech_frames",
    "autocovariance": "recipe group feature lag speech model",
    "breakdown": "recipe group column value speakers accuracy low high unadjusted reason "
    f"{_COUNTS}",
    "breakdown_differences": "recipe group column value other difference low high reason "
    "simultaneous_low simultaneous_high p_adjusted",
    "breakdown_left_out": "column speakers missing_speakers missing_utterances withheld_speakers "
    "reason",
    "breakdown_speakers": "recipe group column value accuracy",
    "cross_add": "recipe group other method phone add reason",
    "cross_groups": "recipe group other accuracy difference low high bigram_perplexity reason",
    "durations": "recipe group phone frames probability tokens",
    "group_tests": "recipe f df_groups df_speakers p",
    "hardest_phones": "recipe group rank phone tokens recognised low high deleted heard_1 count_1 "
    "heard_2 count_2 heard_3 count_3 examples reason",
    "held_out": "recipe group fold held_out speakers utterances seconds reason",
    "held_out_matrix": "recipe group iteration phone other posterior tokens",
    "information": "recipe group source lag any_feature same_feature",
    "learning_curves": _MODEL_SETS,
    "measures": "recipe group iteration measure value",
    "model_ranks": "base_recipe group measure control model_sets amounts rho final_sets rho_final "
    "shortfall reason",
    "model_sets": _MODEL_SETS,
    "neighbours": "recipe group source pairs bits bits_given_state ceiling least_states "
    "least_splits",
    "states": "recipe group phone state stationary expected_visits aligned_visits",
    "test_only": "group age test_speakers few_test_speakers test_utterances hours skipped_share",
    "tuning": "recipe fold bigram_weight insertion_penalty accuracy",
    "warps": "recipe group speakers least lower_quartile median upper_quartile most",
}
# The first is drawn with the second.
_COMPANIONS = {
    "breakdown": "breakdown_speakers",
    "cross_groups": "cross_add",
    "model_ranks": "model_sets",
    "test_only": "cross_groups",
}
# The first release's tables have neither group_tests.tsv nor these.
_TEST_COLUMNS = {"across_groups": "p"} | dict.fromkeys(
    ("cross_groups", "group_differences", "recipe_differences"),
    "simultaneous_low simultaneous_high p_adjusted",
)


def read_tables(folder: Path, names: Iterable[str]) -> dict[str, pd.DataFrame]:
    """These tables and `versions` by name, once their format and columns have been checked."""
    paths = {name: folder / f"{name}.tsv" for name in ("versions", *names)}
    if missing := [path.name for path in paths.values() if not path.is_file()]:
        lacks = f"lacks {', '.join(missing)}" if any(folder.glob("*.tsv")) else "holds no tables"
        raise InputError(
            f"{folder} {lacks}. Give the folder that has a study's tables/ in it, "
            "or run the workflow to the end first."
        )
    tables = {}
    for name, path in paths.items():
        table = tables[name] = read_table(path, large=name == "add")
        _require_columns(path, table, (_COLUMNS | _OPTIONAL_COLUMNS)[name])
        if name == "versions" and _format(table) != [str(FORMAT_VERSION)]:
            raise InputError(
                f"{folder} is not in format {FORMAT_VERSION}, which this hmmdiv reads. "
                "Use the hmmdiv that versions.tsv names."
            )
    return tables


def read_folder(folder: Path) -> dict[str, pd.DataFrame]:
    """The tables that the report uses, by name. Any other file in the folder is left unread."""
    paths = {name: folder / f"{name}.tsv" for name in _COLUMNS | _OPTIONAL_COLUMNS}
    optional = [name for name in _OPTIONAL_COLUMNS if paths[name].is_file()]
    companions = [_COMPANIONS[name] for name in optional if name in _COMPANIONS]
    tables = read_tables(folder, [*_COLUMNS, *optional, *companions])
    if "group_tests" in tables or "p" in tables["across_groups"]:
        tables |= read_tables(folder, ["group_tests"])
        for name in sorted(_TEST_COLUMNS.keys() & tables.keys()):
            _require_columns(paths[name], tables[name], _TEST_COLUMNS[name])
    series = {name: _series(tables[name]) for name in ("groups", "iterations", "correlations")}
    for name, found in series.items():
        if not found or found != series["groups"]:
            raise damaged(paths[name], "does not list the study's recipes and groups in order")
    for name in ("settings", "across_groups"):
        if set(distinct(tables["groups"], "recipe")) - set(tables[name]["recipe"]):
            raise damaged(paths[name], "lacks a recipe that groups.tsv lists")
    for name in ("cross_groups", "cross_add", "durations", "states"):
        if name in tables and set(_series(tables[name])) != set(series["groups"]):
            raise damaged(paths[name], "does not list the study's recipes and groups")
    return tables


def _require_columns(path: Path, table: pd.DataFrame, columns: str) -> None:
    text = text_columns(table.columns) | {"held_out"}
    for name in columns.split():
        if name not in table:
            raise damaged(path, f'has no tab-separated column "{name}"')
        if name not in text and len(table) and not is_numeric_dtype(table[name]):
            wrong = pd.to_numeric(table[name], errors="coerce").isna() & table[name].notna()
            row = int(wrong.to_numpy().argmax())
            raise damaged(f"{path}, line {row + 2},", f'has "{table[name][row]}" for {name}')


def _format(versions: pd.DataFrame) -> list[str]:
    return list(rows_where(versions, package="tables")["version"])


def _series(table: pd.DataFrame) -> list[tuple[str, str]]:
    return list(dict.fromkeys(zip(table["recipe"], table["group"], strict=True)))
