import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.errors import InputError
from hmmdiv.settings.load import load_study, parse_study, read_config

CORPUS = "corpus: {format: synthetic}\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def files(*texts, encoding="utf-8"):
        names = [f"{letter}.yaml" for letter in "abc"[: len(texts)]]
        for name, text in zip(names, texts, strict=True):
            (tmp_path / name).write_bytes(text.encode(encoding))
        return names

    return files


def fault(paths):
    with pytest.raises(InputError) as raised:
        load_study(paths)
    return str(raised.value)


def test_values_stay_as_typed(write):
    names = ["no", "NO", "007", "6:03", "1e-2", "6.50", "6.5", "true", "NULL", "0x1F", "2020-01-02"]
    text = f"""{CORPUS}
groups: [{", ".join(names)}]
seed: 010
model: {{skips: yes}}
training: {{variance_floor: 1e-2}}
"""
    assert read_config(write(text))["groups"] == [6.5 if name == "6.5" else name for name in names]
    study = load_study(write(text.replace("groups", "#")))
    assert (study.seed, study.model.skips, study.training.variance_floor) == (10, True, 0.01)
    recipes = "".join(f"  - name: {name}\n" for name in names[1:])
    study = load_study(write(f"{CORPUS}recipes:\n{recipes}"))
    assert [recipe.name for recipe in study.recipes] == names[1:]


def test_files_merge_as_in_snakemake(write):
    from snakemake.utils import update_config

    texts = [
        CORPUS + "model: {states: 5, chain: 2}\ntraining: {mixtures: [1, 2, 4]}\nfolds: 3",
        "model: {states: 4}\ntraining: {mixtures: [2]}\nfolds: null",
    ]
    expected = {}
    for text in texts:
        update_config(expected, yaml.safe_load(text))
    assert read_config(write(*texts)) == expected


def test_a_heading_with_nothing_under_it_sets_nothing(write):
    first = CORPUS + "model: {states: 5}\ntraining:\nrecipes:\n  - name: a\n    model:\n"
    assert load_study(write(first, "model:\n  # states: 4\n", "")).recipes[0].model.states == 5


def test_no_break_spaces_and_a_choices_letter_case_change_nothing(write):
    clean = "corpus:\n  format: table\n  path: TABLE\nreport:\n  formats:\n  - pdf\n"
    pasted = clean.replace(" ", "\xa0").replace("table", "Table").replace("pdf", "PDF")
    study = load_study(write(pasted))
    assert study == load_study(write(clean)) and study.corpus.path == "TABLE"


def test_aliases_and_merge_keys_work(write):
    text = "model: &m {states: 5, chain: 2}\nrecipes: [{name: a, model: {states: 4, <<: *m}}]"
    assert read_config(write(text))["recipes"][0]["model"] == {"states": 4, "chain": 2}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_windows_files_read_the_same(write, encoding):
    text = (CORPUS + "output: résultats/étude\n").replace("\n", "\r\n")
    assert load_study(write(text, encoding=encoding)).output == "résultats/étude"


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("modle: {}", 2, 'modle is not a setting. Did you mean "model"?'),
        ("model:\n  stats: 3", 3, 'model.stats is not a setting. Did you mean "states"?'),
        ("states: 3", 2, "Did you mean model.states?"),
        ("model: {seed: 3}", 2, "seed at the top level"),
        ("model.states: 3", 2, "indented under `model:`"),
        ("model: {states:3}", 2, "space after the colon"),
        ("model: {zzz: 1}", 2, "The settings there are "),
        ("model: {states: 0}", 2, "model.states is 0. Give at least 1."),
        ("model: {states: true}", 2, 'model.states is "true". Give a whole number.'),
        ("model: {states: }", 2, "model.states is empty"),
        ("model: 3", 2, "model is 3. Give its settings under it"),
        ("features: {convention: hkt}", 2, 'Did you mean "htk"?'),
        ("training:\n  variance_floor: 0,01", 3, "with a point"),
        ("training:\n  mixtures:\n  - 1\n  - x", 5, 'training.mixtures[2] is "x"'),
        ("training: {mixtures: [2, 1]}", 2, "rising order."),
        ("training: {mixtures: 8}", 2, "a list in brackets"),
        ("recipes:\n- name: a\n- model: {}", 4, "recipes[2].name is missing"),
        ("recipes:\n- name: a\n  model: {states: 99}", 4, "recipes[1].model.states is 99"),
        ("recipes: [{name: a}, {name: A}]", 2, "Rename one"),
        ("seed: 1\n\nseed: 2", 4, '"seed" is already given on line 2'),
        ("model:\n\tstates: 3", 3, "not tabs"),
        ("groups: [6, 7\nseed: 1", 3, "from line 2"),
        ('output: "C:\\new\\table"', 2, "single quotes"),
        ('output: "C:\\Users"', 2, "single quotes"),
        ("output: !SIL", 2, "in quotes"),
        ("output: {{name}}", 2, "not plain text"),
        ("output: \x01", 2, "control character"),
        ("---\nseed: 1", 2, "`---`"),
        ("groups: &a [*a]", 2, "inside its own anchor"),
        ("groups: " + "[" * 21 + "]" * 21, 2, "nested over 20"),
        ("model:\n  <<: {chain: 2}\n  states: 3\n  states: 4", 5, "already given on line 4"),
        ("model:\n  <<: 3", 3, "alias of a section"),
        ("model:\n  <<:\n    states: 0", 4, "model.states is 0"),
    ],
)
def test_a_fault_is_named_once_with_its_line_and_remedy(write, text, line, message):
    said = fault(write(CORPUS + text))
    assert said.startswith(f"a.yaml, line {line}: ") and message in said and "\n" not in said


def test_inherited_faults_are_told_once_and_a_recipes_own_beside_them(write):
    first = CORPUS + "model: {states: 0, stats: 1}"
    second = "recipes:\n- name: a\n- {name: b, model: {chain: 2}}\n- {name: c, model: {states: 0}}"
    assert fault(write(first, second)).splitlines() == [
        "The settings have 3 faults:",
        "  a.yaml, line 2: model.states is 0. Give at least 1.",
        '  a.yaml, line 2: model.stats is not a setting. Did you mean "states"?',
        "  b.yaml, line 4: recipes[3].model.states is 0. Give at least 1.",
    ]


def test_a_value_with_several_allowed_forms_gets_one_line(write):
    said = fault(write("corpus:\n  format: table\n  phone_map:\n    ax: [ah]"))
    assert said == "a.yaml, line 4: corpus.phone_map.ax is a list of 1. Give text."
    said = fault(write("corpus: {format: table, phone_map: [ax]}"))
    assert "Give text or its entries" in said and "\n" not in said


def test_an_overridden_value_is_not_blamed_on_the_file(write):
    config = read_config(write(CORPUS + "seed: 1"))
    config.override({"seed": -1})
    with pytest.raises(InputError, match=r"^seed is -1"):
        parse_study(config)


def test_what_is_no_config_is_refused(write):
    assert "No such file" in fault(["absent.yaml"])
    assert "corpus is missing" in fault(write("# nothing"))
    assert "key: value" in fault(write("corpus:table"))
    assert "duplicate anchor" in fault(write("a: &x 1\nb: &x 2"))
    assert "not valid YAML" in fault(write("%YAML 1.3\n---\na: 1"))
    assert "too large" in fault(write("#" * 300_000))
    assert "nested over" in fault(write("a: " + "[" * 100_000))
    levels = [f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9}]" for n in range(1, 12)]
    assert "fewer aliases" in fault(write("\n".join(["k0: &k0 x", *levels])))


KEYS = st.sampled_from(["corpus", "format", "recipes", "name", "model", "states", "groups", "x", 1])
VALUES = st.recursive(
    st.sampled_from([None, True, 3, 0.5, "", "synthetic"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, VALUES))
def test_any_mapping_with_an_unknown_key_gives_a_message_that_names_it(config):
    with pytest.raises(InputError, match="zzz is not a setting"):
        parse_study({"zzz": 1, **config})


def test_loading_settings_does_not_import_numpy():
    code = "import sys, hmmdiv.settings.load; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
