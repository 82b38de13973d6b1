from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from hmmdiv.report.lettering import Style, shortened, text_width
from hmmdiv.report.listing import Listing
from hmmdiv.report.panel import Ruler
from hmmdiv.report.phonetic_order import phonetic_order
from hmmdiv.report.sheet import DPI, ONE_COLUMN, TWO_COLUMNS, Sheet

GROUP, PHONE = "<b>&amp;$a_b$", "</script>&$_x$"


def texts(path):
    return [node.text for node in ElementTree.parse(path).iterfind(".//{*}text")]


def test_figures_have_fixed_places(odd):
    per_group = ("add_matrices", "confusions", "dendrogram")
    assert {path.stem for path in odd.glob("figures/default/*.png")} == {
        *("gadd_accuracy", "learning_curves", "correlations", "by_age"),
        *("confusion_radd", "phone_accuracy"),
        *(f"{name}-{group}" for name in per_group for group in ("6", "_b_amp_a_b_")),
    }
    assert [path.name for path in odd.glob("figures/*.png")] == ["recipes.png"]


def test_figures_have_column_widths_and_nothing_cut_off_at_an_edge(odd):
    for path in odd.glob("figures/**/*.png"):
        with Image.open(path) as image:
            pixels = np.asarray(image)
        assert pixels.shape[1] in {round(DPI * ONE_COLUMN), round(DPI * TWO_COLUMNS)}
        assert pixels[[0, -1]].min() == pixels[:, [0, -1]].min() == 255, path


def test_every_figure_and_table_of_synthetic_speech_says_so(odd):
    figures, tables = list(odd.glob("figures/**/*.svg")), list(odd.glob("figures/**/*.tex"))
    assert len(figures) == 25 and tables
    assert all("Synthetic speech" in texts(path) for path in figures)
    assert all("Synthetic speech" in path.read_text(encoding="utf-8") for path in tables)


def test_svg_has_names_as_editable_text_and_the_papers_iterations(odd):
    found = texts(odd / "figures/default/add_matrices-_b_amp_a_b_.svg")
    assert {PHONE, f"Group {GROUP}, iteration 2", f"Group {GROUP}, iteration 6"} <= set(found)


@pytest.mark.parametrize("upward", [False, True])
def test_a_cached_label_has_the_pixels_that_matplotlib_would_draw(tmp_path, upward):
    ours, theirs = Sheet(1, ""), Sheet(1, "")
    ours.height = theirs.height = 0.98
    ours.write("Ly $ɪ$", 0.5, 0.5, Style(along=0, across=0, upward=upward))
    look = {"rotation": 90 * upward, "rotation_mode": "anchor", "parse_math": False}
    theirs.figure.text(0.5, 0.5, "Ly $ɪ$", size=7, color=Style().colour, **look)
    moments = []
    for sheet in (ours, theirs):
        sheet.save(tmp_path / "text.png")
        with Image.open(tmp_path / "text.png") as image:
            moments.append(np.argwhere(np.asarray(image)[..., 0] < 128))
    np.testing.assert_allclose(moments[0].mean(axis=0), moments[1].mean(axis=0), atol=1.5)
    np.testing.assert_allclose(*(np.corrcoef(ink.T)[0, 1] for ink in moments), atol=0.05)


@pytest.mark.parametrize("count", [10, 39, 150])
def test_phone_labels_are_legible_and_do_not_touch(count):
    ruler = Ruler()
    ruler.name([f"p{index}" for index in range(count)], 3.0, vertical=True)
    assert 5 <= ruler.size <= ruler.tiers * 72 * 3.0 / count


@pytest.mark.parametrize("limits", [(0.961, 1.002), (-78.2, -66.9), (-40, 2900), (-0.05, 0.05)])
def test_ticks_are_labelled_with_their_own_values(limits):
    ticks = Ruler().ticks(limits, 80, vertical=False)
    assert len(ticks) >= 2
    assert [float(text.replace("−", "-")) for text in ticks.values()] == pytest.approx(list(ticks))


def test_no_tick_label_sticks_out_of_the_sheet():
    assert list(Ruler().ticks((0, 4000), 80, vertical=False).values())[-1] == "3000"


def test_a_long_name_loses_its_middle():
    short = shortened("children recorded at home, aged 6", 60)
    assert text_width(short) <= 60 and short.startswith("child") and short.endswith("ged 6")


def test_phones_are_ordered_by_manner_in_arpabet_and_ipa():
    assert phonetic_order(["T", "?", "Y", "AA1", "S", "IY"]) == ["IY", "AA1", "Y", "S", "T", "?"]
    assert phonetic_order(["t", "ʃ", "m", "uː", "y"]) == ["y", "uː", "m", "ʃ", "t"]


def test_latex_keeps_names_as_text_and_splits_long_tables():
    latex = Listing("5% of {all}", ["Group", "r"], [[r"[a]<&$_\input", "−0.5"]] * 50).latex()
    assert r"\caption{5\% of \{all\}}" in latex
    assert r"{}[a]\textless{}\&\$\_\textbackslash{}input & $-$0.5 \\" in latex
    assert latex.count(r"\begin{tabular}{lr}") == 2 and latex.count("input") == 50
