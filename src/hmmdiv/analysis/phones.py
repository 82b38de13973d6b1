"""Whether the phones that are close in ADD are the phones that the recogniser confuses."""

import numpy as np
import pandas as pd

from hmmdiv.analysis.correlation import pearson, spearman, why_undefined
from hmmdiv.analysis.matrices import AddMatrix, Matrices, MatrixKey
from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import gadd_name
from hmmdiv.arrays import Float64Array

_KEYS = ["recipe", "group"]


def closer_table(matrices: Matrices) -> pd.DataFrame:
    """Every case of a model that is closer to another than to itself."""
    rows = []
    for key, matrix in matrices.items():
        radd = matrix.radd
        # Equal models differ by rounding, which is not a case.
        cases = np.argwhere(radd < -1e-9 * np.abs(matrix.add))
        rows += [(*key, matrix.phones[a], matrix.phones[b], radd[a, b]) for a, b in cases.tolist()]
    return pd.DataFrame(rows, columns=[*MatrixKey._fields, "phone", "other", "radd"])


def phones_table(phones: pd.DataFrame, confusions: pd.DataFrame, final: Matrices) -> pd.DataFrame:
    """`phones`, with how often each was said and recognised, and its mean RADD by each method."""
    said = confusions[confusions["phone"] != ""].rename(columns={"phone": "scored_as"})
    said = said.assign(correct=said["count"].where(said["scored_as"] == said["heard"], 0))
    totals = said.groupby([*_KEYS, "scored_as"])[["count", "correct"]].sum().reset_index()
    table = phones.merge(totals, how="left", on=[*_KEYS, "scored_as"])
    table["reference_phones"] = table.pop("count").fillna(0).astype(int)
    table["recognised"] = 100 * table.pop("correct").astype(float) / table["reference_phones"]
    means: dict[str, dict[tuple[str, str, str], float]] = {"bound": {}}
    for key, matrix in final.items():
        for phone, mean in zip(matrix.phones, matrix.radd.mean(axis=1), strict=True):
            means.setdefault(key.method, {})[key.recipe, key.group, phone] = mean
    rows = list(zip(table.recipe, table.group, table.phone, strict=True))
    for method, found in means.items():
        table[gadd_name(method, "mean_radd")] = [found.get(row, np.nan) for row in rows]
    return table


def pairs_table(phones: pd.DataFrame, confusions: pd.DataFrame, final: Matrices) -> pd.DataFrame:
    """RADD and confusions of each ordered pair of scored phones whose first was said in test."""
    columns = [*_KEYS, "method", "phone", "other", "radd", "confusions", "rate", "other_examples"]
    rows = []
    for key, matrix in final.items():
        own = rows_where(phones, recipe=key.recipe, group=key.group)
        heard = rows_where(confusions, recipe=key.recipe, group=key.group)
        counts = dict(zip(zip(heard.phone, heard.heard, strict=True), heard["count"], strict=True))
        said = dict(zip(own.scored_as, own.reference_phones, strict=True))
        examples = own.groupby("scored_as")["examples"].sum().to_dict()
        names, radd = _between_scored(matrix, dict(zip(own.phone, own.scored_as, strict=True)))
        for phone, distances in zip(names, radd.tolist(), strict=True):
            for other, distance in zip(names, distances, strict=True):
                if other != phone and said[phone]:
                    count = counts.get((phone, other), 0)
                    pair = (phone, other, distance, count, 100 * count / said[phone])
                    rows.append((key.recipe, key.group, key.method, *pair, examples[other]))
    return pd.DataFrame(rows, columns=columns)


def _between_scored(matrix: AddMatrix, scored_as: dict[str, str]) -> tuple[list[str], Float64Array]:
    """Mean RADD between the sets of phones that scoring treats as one."""
    scored = [scored_as.get(phone, "") for phone in matrix.phones]
    names = [name for name in dict.fromkeys(scored) if name]
    members = np.array([[one == name for one in scored] for name in names], float)
    members = members.reshape(len(names), len(scored))
    shares = members / members.sum(axis=1, keepdims=True)
    return names, shares @ matrix.radd @ shares.T


def phone_correlations_table(
    phones: pd.DataFrame, pairs: pd.DataFrame, final: Matrices
) -> pd.DataFrame:
    """RADD against confusions over pairs, and mean RADD against recognition over phones.

    The controls put how common a phone is in training in the place of RADD.
    """
    rows = []
    rivals = pairs["other_examples"].to_numpy(float)
    by_matrix = pairs.groupby([*_KEYS, "method"]).indices
    distances, rates = pairs["radd"].to_numpy(float), pairs["rate"].to_numpy(float)
    for recipe, group, _, method in final:
        chosen = by_matrix.get((recipe, group, method), [])
        radd, rate = distances[chosen], rates[chosen]
        own = rows_where(phones, recipe=recipe, group=group)
        own = own.assign(examples=own.groupby("scored_as")["examples"].transform("sum"))
        each = own[[gadd_name(method, "mean_radd"), "recognised", "examples"]].to_numpy(float)
        mean, recognised, examples = each[~np.isnan(each).any(axis=1)].T
        reasons = (
            why_undefined("pairs", {"RADD": radd, "the rate of confusion": rate}),
            why_undefined("phones", {"mean RADD": mean, "the share recognised": recognised}),
        )
        if not any(reasons):
            reasons = (why_undefined("phones", {"the control": examples}), "")
        rows.append(
            (
                *(recipe, group, method, len(radd), float(spearman(radd, rate)), len(mean)),
                *(float(pearson(mean, recognised)), float(spearman(mean, recognised))),
                "; ".join(filter(None, reasons)),
                *(float(spearman(rivals[chosen], rate)), float(spearman(examples, recognised))),
            )
        )
    columns = ["pairs", "rho_confusion", "phones", "r_recognised", "rho_recognised", "reason"]
    controls = ["rho_confusion_control", "rho_recognised_control"]
    return pd.DataFrame(rows, columns=[*_KEYS, "method", *columns, *controls])
