import io
import shutil
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from fake_study import fake_study
from made_up_tables import study_with_everything
from matplotlib.figure import Figure
from PIL import Image

from hmmdiv import Hmm, InputError, ModelSet
from hmmdiv.model.storage import save_models
from hmmdiv.report.drawing import PLOTS
from hmmdiv.study.layout import Layout
from hmmdiv.study.results import load_results
from hmmdiv.study.stages import correlate


def study(output, **shape):
    correlate.run(output, fake_study(output, phones=["AA", "NA", "S"], **shape))
    return load_results(str(output))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    return study(tmp_path_factory.mktemp("plain"), groups=["6", "07"], recipes=[("mine", 3)])


@pytest.fixture(scope="module")
def rich(tmp_path_factory):
    output, recipes = tmp_path_factory.mktemp("rich"), [("other", 4), ("default", 5)]
    shape = {"groups": ["6", "a long name, $7$"], "phones": ["AA", "NA", "S"], "recipes": recipes}
    study_with_everything(output, **shape, folds=2, synthetic=True)
    return load_results(output)


def store_model(results, recipe, group, fold, iteration, mean):
    model = Hmm([1.0], [[0.5]], [[1.0]], [[[mean]]], [[[1.0]]])
    path = Layout(results.path).experiment(recipe, group, fold).models(iteration)
    save_models(ModelSet.of({"AA": model}), path)


def test_tables_alone_give_names_as_text_and_figures(plain, tmp_path):
    shutil.copytree(plain.path / "tables", tmp_path / "tables")
    results = load_results(tmp_path)
    assert repr(results) == f"Results({str(tmp_path)!r}, groups=['6', '07'], recipes=['mine'])"
    assert {"iterations", "speakers"} <= set(results.tables)
    phones = results.table("phones")
    assert set(phones["group"]) == {"6", "07"} and "NA" in set(phones["phone"])
    assert "group 6 " in results.figure("confusions", group=6).get_label()
    with pytest.raises(InputError, match=r"03\.npz is missing\. Models need the study's recipes/"):
        results.models(6)


def test_models_are_those_of_the_last_iteration_and_default_recipe_unless_told(plain, rich):
    store_model(plain, "mine", "6", None, 3, mean=3.0)
    store_model(plain, "mine", "07", None, 1, mean=1.0)
    store_model(rich, "default", "6", 2, 5, mean=5.0)
    store_model(rich, "other", "6", 1, 4, mean=4.0)
    found = [
        plain.models(6),
        plain.models("07", iteration=1),
        rich.models("6", fold=2),
        rich.models(6, "other", fold=1),
    ]
    assert [models["AA"].means.item() for models in found] == [3, 1, 5, 4]


def test_a_figure_can_be_changed_and_leaves_matplotlibs_settings_alone(plain):
    with matplotlib.rc_context({"font.size": 20, "svg.fonttype": "none"}):
        before = matplotlib.rcParams.copy()
        figure = plain.figure("learning_curves")
        assert matplotlib.rcParams.copy() == before
        figure.axes[0].set(xlabel="Passes", xlim=(0, 4000))
        figure.savefig(svg := io.StringIO(), format="svg")
    assert type(figure) is Figure
    assert ">Passes<" in svg.getvalue() and ">2000<" in svg.getvalue()
    assert {label.get_size() for label in figure.axes[0].get_xticklabels()} == {6}
    accuracy = plain.table("iterations").query("group == '07'")["accuracy"]
    np.testing.assert_array_equal(figure.axes[0].lines[1].get_ydata(), accuracy)


def test_a_figure_follows_a_study_that_was_run_again(tmp_path):
    results = study(tmp_path, groups=["6"], recipes=[("default", 2)])
    assert "after iteration 2" in results.figure("by_age").get_label()
    study(tmp_path, groups=["6"], recipes=[("default", 3)])
    assert "after iteration 3" in results.figure("by_age").get_label()


def test_tables_need_no_matplotlib_and_figures_no_pyplot(plain):
    script = (
        "import sys; from hmmdiv.study.results import load_results\n"
        "results = load_results(sys.argv[1]); results.table('iterations')\n"
        "assert 'matplotlib' not in sys.modules\n"
        "results.figure('by_age'); assert 'matplotlib.pyplot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, plain.path], check=True)


def test_the_figures_listed_are_those_that_the_tables_allow(plain, rich):
    assert rich.figures == list(PLOTS)
    assert "by_age" in plain.figures
    assert not {"recipes", "mmi", "warps", "durations"} & set(plain.figures)


@pytest.mark.parametrize("name", PLOTS)
def test_every_figure_is_marked_synthetic_and_saves_whole_from_a_users_code(rich, name):
    figure = rich.figure(name, group=rich.groups[1] if PLOTS[name].per == "group" else None)
    assert figure.get_label().startswith("Synthetic speech. ")
    assert [text.get_text() for text in figure.texts] == ["Synthetic speech"]
    figure.savefig(png := io.BytesIO(), dpi=100)
    pixels = np.asarray(Image.open(png))
    assert pixels.shape[1] in {335, 700}
    assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda r, _: r.table("../corpus/groups"), "no table .* Give one of: across_groups, add"),
        (lambda r, _: r.figure("pie"), 'no figure "pie". Its figures are accuracy, by_age'),
        (lambda r, _: r.figure("warps"), 'lacks the tables for the figure "warps"'),
        (lambda r, _: r.figure("dendrogram"), "needs a group. Give one of: 6, 07."),
        (lambda r, _: r.figure("dendrogram", group=7), 'has no group "7"'),
        (lambda r, _: r.figure("by_age", group=6), "shows all groups together"),
        (lambda r, _: r.figure("by_age", "best"), 'no recipe "best". Give one of: mine.'),
        (lambda r, _: r.figure("by_age", phone_order="abc"), "one of: phonetic, clustered"),
        (lambda _, r: r.figure("recipes", "other"), "shows all recipes together"),
        (lambda r, _: r.models(6, iteration=0), 'no iteration "0". Give one of: 1, 2, 3.'),
        (lambda r, _: r.models(6, fold=1), "has no folds"),
        (lambda _, r: r.models(6), "needs a fold. Give one of: 1, 2."),
        (lambda r, _: load_results(r.path / "corpus"), "holds no tables"),
    ],
)
def test_a_wrong_request_is_told_what_there_is(plain, rich, ask, message):
    with pytest.raises(InputError, match=message):
        ask(plain, rich)
