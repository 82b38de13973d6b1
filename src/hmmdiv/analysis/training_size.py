"""How much speech trained each group's models. Divergences depend on it, as accuracy does."""

import pandas as pd

SIZES = ["train_speakers", "train_utterances", "train_hours"]

UNEQUAL = 1.25
"""Groups' sizes differ if the largest has over this many times the smallest's."""


def sizes_differ(groups: pd.DataFrame) -> bool:
    """Whether one recipe's groups trained on unequal hours of speech or numbers of speakers."""
    sizes = groups[["train_hours", "train_speakers"]]
    return bool((sizes.max() > UNEQUAL * sizes.min()).any())


def with_sizes(table: pd.DataFrame, groups: pd.DataFrame) -> pd.DataFrame:
    """The table, with the SIZES of each row's recipe and group, and the recipe's `sizes_differ`."""
    keys = ["recipe", "group"]
    differ = {recipe: sizes_differ(own) for recipe, own in groups.groupby("recipe")}
    sizes = groups[[*keys, *SIZES]].assign(sizes_differ=groups["recipe"].map(differ))
    return table.merge(sizes, how="left", on=keys)
