"""A seeded study folder as the stages before `correlate` leave it, with made-up numbers."""

import itertools
import json
from collections import Counter

import numpy as np

from hmmdiv.analysis.tables import distinct, read_table, write_table
from hmmdiv.corpus.manifest import Utterance, Word, write_manifest
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.phone_errors import count_errors
from hmmdiv.inference.scoring import scored_phones
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import Layout

METHODS = {"bound": "gadd", "variational": "gadd_variational"}
PHONES = ["AA", "IY", "UW", "P", "T", "K", "S", "SH", "M", "N"]
RARE = "ZH"
ATTRIBUTES = {
    # Both sexes can be shared from six speakers a side.
    "sex": lambda group, number, take: "fm"[number // 2 % 2],
    "task": lambda group, number, take: ("read", "spontaneous")[take % 2],
}


def fake_study(
    output,
    *,
    groups=("6", "7", "8-10"),
    phones=PHONES,
    recipes=(("default", 11),),
    speakers=5,
    utterances=2,
    folds=None,
    synthetic=False,
    scoring_map=None,
    shares=(),
    breakdown=(),
    test_only=(),
    same_speakers=False,
    attributes=None,
    speaker_name=lambda group, number: f"child{group}x{number}",
):
    """`speakers` is the number on each side of the split; `recipes` are names and iterations.

    `attributes` maps a column to a function of the group, the speaker's number and the take.
    """
    rng = np.random.default_rng(0)
    layout = Layout(output)
    study = Study(
        corpus={"format": "table", "path": f"/home/{speaker_name(0, 0)}/table.csv"},
        output=str(output),
        folds=folds,
        recognition={"tune": False},
        divergence={"held_out": False},
        recipes=[{"name": name, "training": {"mixtures": _mixtures(n)}} for name, n in recipes],
        speaker_shares=list(shares),
        breakdown=list(breakdown),
        test_only=list(test_only),
        split="utterances" if same_speakers else "given",
    )
    groups = [*groups, *test_only]
    places = list(itertools.product(range(len(groups)), range(2 * speakers), range(utterances)))
    manifest = [
        Utterance(
            name=f"{speaker_name(place, number)}_{take}",
            speaker=speaker_name(place, number),
            group=groups[place],
            split="test" if lot % (folds or 2) == 0 or groups[place] in test_only else "train",
            audio=f"/home/{speaker_name(place, number)}/{take}.wav",
            seconds=3.6,
            words=[Word("", [" ".join(rng.choice(phones, 20)) if take else " ".join(phones)])],
            fold=folds and lot % folds + 1,
        )
        for place, number, take in places
        for lot in [take if same_speakers else number]
    ]
    _write_corpus(layout, manifest, groups, synthetic, same_speakers, scoring_map or {})
    columns = ATTRIBUTES | (attributes or {})
    rows = (
        [u.name, u.speaker, *(column(u.group, *place[1:]) for column in columns.values())]
        for u, place in zip(manifest, places, strict=True)
    )
    write_rows(layout.attributes, ["utterance", "speaker", *columns], rows)
    for recipe, iterations in [(one.name, one.training.iterations) for one in study.recipes]:
        experiments = layout.experiments(recipe, folds)
        for experiment in experiments:
            tested = [
                u
                for u in manifest
                if u.group == experiment.group and u.split_in(experiment.fold) == "test"
            ]
            _write_cell(experiment, tested, phones, iterations, scoring_map or {}, rng)
        _write_divergences(layout.recipe(recipe), experiments, phones, iterations, rng)
        if test_only:
            _write_cross_tests(layout.recipe(recipe), experiments, manifest, phones, rng)
    return study


def _mixtures(iterations):
    return [2 ** min(index // 4, 3) for index in range(iterations)]


def _write_corpus(layout, manifest, groups, synthetic, same_speakers, scoring_map):
    write_manifest(layout.utterances, manifest)
    rows = []
    for age, group in enumerate(groups, 5):
        sides = [
            [u for u in manifest if (u.group, u.split) == (group, split)]
            for split in ("train", "test")
        ]
        people = [len({u.speaker for u in side}) for side in sides]
        rows.append([group, age, *people, *map(len, sides), *(3.6 * len(side) for side in sides)])
    units = ("speakers", "utterances", "seconds")
    header = ["group", "age", *(f"{side}_{unit}" for unit in units for side in ("train", "test"))]
    write_rows(layout.groups, header, rows)
    lost = manifest[0]
    write_rows(
        layout.skipped,
        ["utterance", "reason", "kind", "group"],
        [
            [f"{lost.speaker}_lost", f"{lost.audio} is missing", "missing recording", lost.group],
            [f"{lost.speaker}_old", "age 40 is in no group", "in no group", ""],
        ],
    )
    write_rows(layout.scoring_map, ["phone", "scored_as"], scoring_map.items())
    summary = {"format": "table", "synthetic": synthetic, "credit": None, "fingerprint": "c0ffee"}
    summary |= {"same_speakers": same_speakers, "seed": 0}
    layout.summary.write_text(json.dumps(summary | {"notes": ["Stress marks were removed."]}))


def _write_cell(experiment, tested, phones, iterations, scoring_map, rng):
    steps = range(1, iterations + 1)
    write_rows(
        experiment.training,
        [
            "iteration",
            "mixtures",
            "log_likelihood",
            "gaussians",
            "parameters",
            "criterion",
            "seconds",
        ],
        [
            [k, m, -70 - 9 / k + rng.normal(0, 0.1), 30 * m, 2370 * m, "ml", rng.random()]
            for k, m in zip(steps, _mixtures(iterations), strict=True)
        ],
    )
    write_rows(experiment.folder / "bigram.tsv", ["perplexity"], [[rng.uniform(8, 12)]])
    rows = []
    for iteration in steps:
        for utterance in tested:
            wrong = rng.random(len(utterance.phones)) < 0.25 + 0.5 / iteration
            heard = np.where(wrong, rng.choice(phones, len(wrong)), utterance.phones)
            said, heard = (
                scored_phones(list(side), scoring_map)
                for side in (utterance.phones, np.repeat(heard, rng.poisson(0.1, len(wrong)) ^ 1))
            )
            texts = " ".join(said), " ".join(heard)
            rows.append([iteration, utterance.name, *texts, *count_errors(said, heard), len(said)])
    counts = ["substitutions", "deletions", "insertions", "reference_phones"]
    write_rows(
        experiment.hypotheses, ["iteration", "utterance", "reference", "hypothesis", *counts], rows
    )


def _write_divergences(folder, experiments, phones, iterations, rng):
    add, measures, common, each_phone = [], [], [], []
    for experiment in experiments:
        key = [experiment.group, experiment.fold]
        points = rng.normal(size=(len(phones), 3))
        distances = np.square(points[:, None] - points).sum(axis=-1)
        own = rng.uniform(20, 60, len(phones))
        for iteration in range(1, iterations + 1):
            for method, measure in METHODS.items():
                matrix = (own[:, None] + own) / 2 + distances * rng.uniform(19, 21) * iteration**0.5
                radd = matrix - np.diag(matrix)[:, None]
                add += [
                    [*key, iteration, method, phone, other, value]
                    for phone, row in zip(phones, matrix.tolist(), strict=True)
                    for other, value in zip(phones, row, strict=True)
                ]
                measures.append([*key, iteration, measure, radd.mean()])
                measures.append([*key, iteration, f"{measure}_median", np.median(radd)])
                if iteration == iterations:
                    frames = rng.uniform(8, 12)
                    gadd = radd.mean()
                    common.append([*key, method, len(phones), gadd, gadd / frames, frames])
        each_phone += [[*key, p, 50 + 7 * (k % 6), "true", "", 9.5] for k, p in enumerate(phones)]
        each_phone.append([*key, RARE, 3, "false", "fewer than 10 examples", 9.5])
    for name, header, rows in [
        ("add", "iteration method phone other add", add),
        ("measures", "iteration measure value", measures),
        ("common", "method phones gadd gadd_per_frame mean_phone_frames", common),
        ("phones", "phone examples measured reason expected_frames", each_phone),
    ]:
        write_rows(folder / f"{name}.tsv", ["group", "fold", *header.split()], rows)


def _write_cross_tests(folder, experiments, manifest, phones, rng):
    scores, distances = [], []
    for one in experiments:
        tested = (u for u in manifest if u.split_in(one.fold) == "test")
        for (other, speaker), takes in Counter((u.group, u.speaker) for u in tested).items():
            errors = rng.binomial(15 * takes, [0.2 + 0.1 * (other != one.group), 0.08, 0.04])
            scores.append([one.group, one.fold, other, speaker, *errors, 15 * takes, 9.5])
    for one, other in itertools.combinations_with_replacement(experiments, 2):
        if one.fold == other.fold:
            key = [one.group, one.fold, other.group]
            distances += [[*key, m, phones[0], 90 + 200 * (one != other), ""] for m in METHODS]
    counts = "substitutions deletions insertions reference_phones"
    for name, header, rows in [
        ("cross_groups", f"speaker {counts} bigram_perplexity", scores),
        ("cross_add", "method phone add reason", distances),
    ]:
        write_rows(folder / f"{name}.tsv", ["group", "fold", "other", *header.split()], rows)


def add_optional_tables(output):
    """Add made-up tables of the diagnostics, warps and MMI to a study's finished tables/."""
    rng, folder = np.random.default_rng(0), Layout(output).tables
    log = read_table(folder / "iterations.tsv")
    late = log["iteration"] > log.groupby("recipe")["iteration"].transform("max") - 3
    objective = (-1 / log["iteration"] + rng.normal(0, 0.002, len(log))).where(late)
    write_table(folder / "iterations.tsv", log.assign(mmi_objective=objective))
    groups, phones = distinct(log, "group"), distinct(read_table(folder / "pairs.tsv"), "phone")
    frames, lags = np.arange(1, 61), range(11)
    rows = {name: [] for name in _OPTIONAL}
    for key in itertools.product(distinct(log, "recipe"), groups):
        rows["warps"].append([*key, 10, *np.sort(rng.uniform(0.8, 1.2, 5))])
        for other in groups:
            loss = rng.uniform(1, 20) * (other != key[1])
            difference = np.array([0, -1, 1, -2, 2]) - loss
            rows["cross_groups"].append([*key, other, 70 - loss, *difference, 0.02, 9, ""])
            rows["cross_add"] += [[*key, other, m, phones[0], 90 + 30 * loss, ""] for m in METHODS]
        for phone in phones:
            shape = frames**2 * np.exp(-frames / rng.uniform(2, 5))
            shares, visits = shape / shape.sum(), rng.uniform(1, 6, 3)
            for row in zip(frames, shares, rng.multinomial(200, shares), strict=True):
                rows["durations"].append([*key, phone, *row])
            for state, mean in enumerate(visits, 1):
                rows["states"].append([*key, phone, state, mean / visits.sum(), mean, mean + 0.2])
        for feature, lag in itertools.product((1, 2, 3), lags):
            rows["autocovariance"].append([*key, feature, lag, 0.9 ** (feature * lag), 0.7**lag])
        for source, bits in {"speech": 1.2, "model": 0.5, "independent": 0.002}.items():
            rows["information"] += [[*key, source, k, bits / 9 / k, bits / k] for k in lags[1:]]
    for name, header in _OPTIONAL.items():
        write_rows(folder / f"{name}.tsv", ["recipe", "group", *header.split()], rows[name])


_OPTIONAL = {
    "warps": "speakers least lower_quartile median upper_quartile most",
    "cross_groups": "other accuracy difference low high simultaneous_low simultaneous_high "
    "p_adjusted bigram_perplexity reason",
    "cross_add": "other method phone add reason",
    "durations": "phone frames probability tokens",
    "states": "phone state stationary expected_visits aligned_visits",
    "autocovariance": "feature lag speech model",
    "information": "source lag any_feature same_feature",
}
