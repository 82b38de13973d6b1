from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import Normalize
from PIL import Image

from hmmdiv.report.drawing import named_figure
from hmmdiv.report.figures.cells import show_matrix
from hmmdiv.report.figures.grids import grid
from hmmdiv.report.listing import Listing
from hmmdiv.report.phonetic_order import phonetic_order
from hmmdiv.report.style import DPI, ONE_COLUMN, TWO_COLUMNS, save_figure, styled

GROUP, PHONE = "<b>&amp;$a_b$", "</script>&$_x$"


def texts(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


def test_figures_have_fixed_places(odd):
    per_group = ("add_matrices", "confusions", "dendrogram")
    assert {path.stem for path in odd.glob("figures/default/*.png")} == {
        *("gadd_accuracy", "learning_curves", "correlations", "by_age"),
        *("confusion_radd", "phone_accuracy", "accuracy"),
        *(f"{name}-{group}" for name in per_group for group in ("6", "_b_amp_a_b_")),
    }
    assert {path.stem for path in odd.glob("figures/*.png")} == {"recipes", "ranking_by_gadd"}


def test_figures_have_column_widths_and_nothing_cut_off_at_an_edge(odd):
    for path in odd.glob("figures/**/*.png"):
        with Image.open(path) as image:
            pixels = np.asarray(image)
        assert pixels.shape[1] in {round(DPI * ONE_COLUMN), round(DPI * TWO_COLUMNS)}
        assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255, path


def test_every_figure_and_table_of_synthetic_speech_says_so(odd):
    figures, tables = list(odd.glob("figures/**/*.svg")), list(odd.glob("figures/**/*.tex"))
    assert len(figures) == 28 and tables
    assert all("Synthetic speech" in texts(path) for path in figures)
    assert all("Synthetic speech" in path.read_text(encoding="utf-8") for path in tables)


def test_svg_has_names_as_editable_text_and_the_papers_iterations(odd):
    found = texts(odd / "figures/default/add_matrices-_b_amp_a_b_.svg")
    assert {PHONE, f"Group {GROUP}, iteration 2", f"Group {GROUP}, iteration 6"} <= set(found)


@pytest.mark.parametrize("count", [10, 39, 70, 150])
@pytest.mark.parametrize("side", ["xaxis", "yaxis"])
def test_phone_labels_are_legible_and_do_not_touch(count, side):
    figure, (axes,) = grid("", TWO_COLUMNS, TWO_COLUMNS)
    names = [f"p{index}" for index in range(count)]
    show_matrix(axes, np.eye(count), (names, names), "Blues", Normalize(0, 1), 6.2)
    figure.draw_without_rendering()
    labels = getattr(axes, side).get_ticklabels(which="both")
    assert sorted(label.get_text() for label in labels) == sorted(names)
    assert min(label.get_size() for label in labels) >= 5
    boxes = [label.get_window_extent().padded(-1) for label in labels]
    assert {box.count_overlaps(boxes) for box in boxes} == {1}


@pytest.mark.parametrize("count", [20, 50])
def test_a_figure_saved_with_lightened_ticks_has_the_pixels_of_one_with_real_ticks(tmp_path, count):
    names = [f"p{index}" for index in range(count)]
    names[4], names[6] = "WWWW", "$x$"
    with styled(["DejaVu Sans"]):
        figures = []
        for _ in range(2):
            figure, (axes,) = grid("", 3, 3)
            show_matrix(axes, np.eye(count), (names, names), "Blues", Normalize(0, 1), 2.8)
            axes.set_xlabel("Recognised")
            figures.append(figure)
        figures[0].savefig(tmp_path / "real.png")
        save_figure(figures[1], [tmp_path / "light.png"])
    assert len(figures[1].axes[0].get_xticks()) == 3
    with Image.open(tmp_path / "real.png") as real, Image.open(tmp_path / "light.png") as light:
        np.testing.assert_array_equal(real, light)


def test_a_long_name_loses_its_middle(study):
    assert study.label("children recorded\nat home, aged 6", 12) == "childr…ged 6"


def test_each_phone_is_named_at_its_own_point(study):
    axes = named_figure(study, "phone_accuracy").axes[0]
    named = {text.get_text(): tuple(text.xy) for text in axes.texts if hasattr(text, "xy")}
    rows = study.of("default", "6").rows("phones", measured=True)
    assert PHONE in named
    assert named == {row.phone: (row.mean_radd, row.recognised) for row in rows.itertuples()}


def test_a_square_root_scale_keeps_the_data_in_their_own_units(study):
    axes = named_figure(study, "confusion_radd").axes[0]
    pairs = study.of("default", "6").rows("pairs", method="bound")
    np.testing.assert_array_equal(axes.lines[0].get_xydata(), pairs[["radd", "rate"]])
    zero, one, four = axes.transData.transform([(0, 0), (0, 1), (0, 4)])[:, 1]
    assert four - zero == pytest.approx(2 * (one - zero))


def test_phones_are_ordered_by_manner_in_arpabet_and_ipa():
    assert phonetic_order(["T", "?", "Y", "AA1", "S", "IY"]) == ["IY", "AA1", "Y", "S", "T", "?"]
    assert phonetic_order(["t", "ʃ", "m", "uː", "y"]) == ["y", "uː", "m", "ʃ", "t"]


def test_latex_keeps_names_as_text_and_splits_long_tables():
    latex = Listing("5% of {all}", ["Group", "r"], [[r"[a]<&$_\input", "−0.5"]] * 50).latex()
    assert r"\caption{5\% of \{all\}}" in latex
    assert r"{}[a]\textless{}\&\$\_\textbackslash{}input & $-$0.5 \\" in latex
    assert latex.count(r"\begin{tabular}{lr}") == 2 and latex.count("input") == 50
