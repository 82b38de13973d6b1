import io
import shutil

import numpy as np
import pytest
from fake_study import fake_study
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from PIL import Image

from hmmdiv.report.fonts import fonts_for
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.results import load_results
from hmmdiv.study.stages import correlate, draw

GROUPS = ["小班", "ひよこ", "유치원"]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    output = tmp_path_factory.mktemp("study")
    shape = {"groups": ["6", *GROUPS], "phones": ["AA", "ʃ", "小"], "recipes": [("default", 2)]}
    correlate.run(output, fake_study(output, **shape))
    return output


@pytest.fixture
def installed(monkeypatch):
    """The font files of a system that has only matplotlib's own, as yet."""
    paths, manager = [], font_manager.fontManager
    own = [font for font in manager.ttflist if "mpl-data" in font.fname]
    monkeypatch.setattr(manager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)
    return paths


def font_of_blocks(path, letters):
    """Write a font that draws each of these letters as a solid square."""
    pen = TTGlyphPen(None)
    pen.moveTo((50, 0))
    for corner in [(50, 800), (950, 800), (950, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "block"])
    font.setupCharacterMap(dict.fromkeys(map(ord, letters), "block"))
    font.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "block": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "block": (1000, 50)})
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": path.stem, "styleName": "Regular", "psName": path.stem})
    font.setupOS2()
    font.setupPost()
    font.save(path)
    return str(path)


def test_latin_cyrillic_and_the_ipa_need_no_installed_font():
    assert fonts_for(["", "a\tb", "дети", "tʃ", "ˈɑː"]) == (["DejaVu Sans"], {})


@pytest.mark.filterwarnings("error")
def test_names_are_drawn_in_the_installed_fonts_that_have_them(tables, installed, tmp_path):
    (tmp_path / "Broken.ttf").write_text("not a font")
    installed += [str(tmp_path / "Broken.ttf"), font_of_blocks(tmp_path / "Han.ttf", "小班ひよこ")]
    installed.append(font_of_blocks(tmp_path / "Hangul.ttf", "유치원"))
    figure = load_results(tables).figure("by_age")
    labels = figure.axes[0].get_xticklabels()
    assert [label.get_text() for label in labels] == ["6", *GROUPS]
    figure.savefig(png := io.BytesIO())
    grey = np.asarray(Image.open(png).convert("L"))[::-1]
    for label in labels[1:]:
        left, bottom, right, top = label.get_window_extent().extents.astype(int)
        assert (grey[bottom:top, left:right] < 50).mean() > 0.6


@pytest.mark.filterwarnings("error")
def test_without_such_fonts_names_are_numbered_with_one_note(tables, installed, tmp_path, capsys):
    shutil.copytree(tables / "tables", tmp_path / "tables")
    draw.run(tmp_path, ReportSettings())
    assert capsys.readouterr().err.count("No installed font") == 1
    with pytest.warns(UserWarning, match='No installed font can write "小班"'):
        figure = load_results(tmp_path).figure("by_age")
    assert [label.get_text() for label in figure.axes[0].get_xticklabels()] == [
        "6",
        "#1",
        "#2",
        "#3",
    ]
    assert figure.get_label().endswith("#1 is 小班, #2 is ひよこ and #3 is 유치원.")
