"""The page as readers use it, in Chromium. Run with `pytest -m browser`."""

import csv
import io
import re
import shutil

import pytest
from fake_study import PHONES
from made_up_tables import study_with_everything
from matplotlib.image import imread
from matplotlib.text import Text

from hmmdiv.analysis.tables import read_table, rows_where
from hmmdiv.report.drawing import named_figure
from hmmdiv.report.exhibits import Made
from hmmdiv.report.listing import Listing
from hmmdiv.report.page import page_html
from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.stages import draw

pytestmark = pytest.mark.browser

GROUP, PHONE, RECIPE = "<b>&amp;$a_b$", "</script>&$_x$", "<i>&$r_2$"
FORMULA = "=1+1"
DESK = {"viewport": {"width": 1280, "height": 800}}
PHONE_SCREEN = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
A4_PRINTABLE = {"viewport": {"width": 687, "height": 1000}}
FLAGS = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
FLAGS += ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    # Imported here, so that the other tests are collected without it.
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "These tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


@pytest.fixture(scope="module")
def report(browser, tmp_path_factory):
    """A study with recipes, folds and diagnostics, and with markup and a formula in its names."""
    output = tmp_path_factory.mktemp("study")
    study_with_everything(
        output,
        groups=["6", GROUP, FORMULA],
        phones=[*PHONES, *(f"{phone}2" for phone in PHONES), PHONE],
        recipes=[("default", 10), (RECIPE, 4)],
        folds=2,
        synthetic=True,
    )
    draw.run(output, ReportSettings(), threads=2)
    (output / "alone").mkdir()
    shutil.copy(output / "report.html", output / "alone")
    return output


@pytest.fixture
def visit(browser, report):
    """Opens the page, away from its figures. It may raise no error and ask for no other file."""
    faults, contexts = [], []

    def visit(ending="", file="report.html", **options):
        address = (report / "alone" / file).as_uri()
        contexts.append(browser.new_context(**DESK | options, offline=True))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith((address, "data:")) or faults.append(r.url))
        page.goto(address + ending)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


def each(page, selector, expression):
    """The expression of `e`, for every such element that is displayed."""
    script = f"all => all.filter((e) => e.checkVisibility()).map((e) => {expression})"
    return page.eval_on_selector_all(selector, script)


def unfold(page):
    page.eval_on_selector_all("details", "all => all.forEach((e) => (e.open = true))")
    for _ in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")


def on_show(page):
    """The group and the recipe, once the menus, the page's parts and the matrix agree on them."""
    unfold(page)
    group, recipe = (page.input_value(f"#{menu}") for menu in ("group", "recipe"))
    assert set(each(page, "figure[data-group], p[data-group]", "e.dataset.group")) == {group}
    assert set(each(page, "[data-recipe]", "e.dataset.recipe")) == {recipe}
    assert f"group {group}, recipe {recipe}," in page.inner_text("#matrix-title")
    return group, recipe


def assert_reads(page, report, phone, other, **key):
    key = {"recipe": "default", "group": "6", "method": "bound", "iteration": 10} | key
    table = rows_where(read_table(report / "tables/add.tsv"), **key, phone=phone)
    add, own = (rows_where(table, other=name)["add"].item() for name in (other, phone))
    readout = page.inner_text("#readout")
    assert readout.startswith(f"ADD({phone}, {other}) = ")
    shown = [float(text.replace(",", "")) for text in re.findall(r"= ([-\d,.]+)", readout)]
    assert shown == pytest.approx([add, add - own], rel=1e-4)


def contrast(page, selector):
    """WCAG's ratio between the lightest and darkest pixels of an element as it is painted."""
    pixels = imread(io.BytesIO(page.locator(selector).first.screenshot()))[..., :3]
    light = pixels**2.2 @ [0.2126, 0.7152, 0.0722]
    return (light.max() + 0.05) / (light.min() + 0.05)


@pytest.mark.parametrize("recipe", ["default", RECIPE])
def test_the_first_screen_has_the_label_the_answers_one_figure_and_one_table(visit, recipe):
    page = visit()
    page.select_option("#recipe", recipe)
    unfold(page)
    assert page.inner_text("body").startswith("Synthetic speech")
    assert each(page, "#summary figure", "e.className") == ["figure", "table"]
    assert max(each(page, "#summary p, #summary figure", "e.getBoundingClientRect().bottom")) < 800
    assert page.locator("#summary .stacked").count() == 0
    words = page.inner_text("main")
    assert words[words.index("GADD") :].startswith("GADD, the global mean of the Average Diverg")


def test_the_page_is_short_and_its_navigation_stays_in_reach(visit):
    page = visit()
    assert page.evaluate("document.body.scrollHeight") < 8 * 800
    for name in page.locator("nav a").all_inner_texts()[1:]:
        page.click(f"nav >> text={name}")
        header, heading = (page.locator(s).bounding_box() for s in ("header", f"h2:text('{name}')"))
        assert header["y"] == 0 and header["height"] <= heading["y"] < 800


def test_every_figure_is_in_the_page_and_exhibits_are_numbered_in_order(visit, report):
    page = visit()
    widths = page.eval_on_selector_all("img", "all => all.map((e) => e.naturalWidth)")
    assert len(widths) == len(list(report.glob("figures/**/*.png"))) and min(widths) > 1000
    for kind in ("Figure", "Table"):
        numbers = re.findall(rf"^{kind} (\d+)\.", page.inner_text("main"), re.MULTILINE)
        assert len(numbers) > 10 and numbers == [str(k + 1) for k in range(len(numbers))]


def test_names_stay_text(visit):
    page = visit()
    page.select_option("#group", GROUP)
    page.select_option("#recipe", RECIPE)
    unfold(page)
    assert page.locator("p b:not(.name b), td b, td i, p > i:text('r_2'), option *").count() == 0
    assert {GROUP, RECIPE} <= set(page.locator("td").all_text_contents())
    assert PHONE in page.locator("#rows span").all_inner_texts()


def test_one_choice_drives_the_page_through_back_forward_and_reloading(visit):
    page = visit()
    assert on_show(page) == ("6", "default")
    assert page.locator("#recipe option").all_text_contents() == ["default", RECIPE]
    page.select_option("#group", GROUP)
    page.click("nav >> text=Phones")
    page.select_option("#recipe", RECIPE)
    assert on_show(page) == (GROUP, RECIPE)
    page.reload()
    assert on_show(page) == (GROUP, RECIPE)
    page.goto("about:blank")
    for expected in [(GROUP, RECIPE), (GROUP, "default"), (GROUP, "default"), ("6", "default")]:
        page.go_back()
        assert on_show(page) == expected
    page.go_forward()
    assert on_show(page) == (GROUP, "default")


def test_an_address_with_unknown_choices_shows_the_first(visit):
    assert on_show(visit("?group=none&recipe=<img>&method=x&iteration=99")) == ("6", "default")


def test_a_touch_reads_a_cell_and_the_pair_outlasts_every_other_choice(visit, report):
    page = visit(**PHONE_SCREEN)
    page.tap("#matrix-fold summary")
    phones = page.locator("#rows span").all_inner_texts()
    page.locator("#cells").scroll_into_view_if_needed()
    # The cell is found by its labels, as a reader finds it.
    row, column = (
        page.locator(s).bounding_box() for s in ("#rows >> text='T'", "#columns >> text='UW'")
    )
    page.touchscreen.tap(column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    assert_reads(page, report, "T", "UW")
    shade = "([x, y]) => cells.firstElementChild.getContext('2d').getImageData(x, y, 1, 1).data[1]"
    t, uw = phones.index("T"), phones.index("UW")
    assert page.evaluate(shade, [t, t]) < page.evaluate(shade, [uw, t])
    page.select_option("#group", GROUP)
    page.select_option("#recipe", RECIPE)
    page.select_option("[name=method]", "variational")
    page.fill("[name=iteration]", "2")
    page.reload()
    key = {"group": GROUP, "recipe": RECIPE, "method": "variational", "iteration": 3}
    assert_reads(page, report, "T", "UW", **key)


def test_the_keyboard_alone_opens_and_reads_the_matrix(visit, report):
    page = visit()
    links = page.locator("nav a").all_inner_texts().index("Explorer") + 1
    for key in [*["Tab"] * links, "Enter", "Tab", "Enter", *["Tab"] * 5]:
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.id") == "cells"
    phones = page.locator("#rows span").all_inner_texts()
    for key in ["ArrowUp", "ArrowDown", "ArrowDown", "End", "ArrowRight", "ArrowLeft"]:
        page.keyboard.press(key)
    assert_reads(page, report, phones[2], phones[-2])
    page.reload()
    assert_reads(page, report, phones[2], phones[-2])


def test_on_a_phone_lettering_is_legible_and_no_table_is_cut(visit, report):
    page = visit(**PHONE_SCREEN)
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("header").bounding_box()["height"] < 844 / 7
    # A PNG has 300 dots an inch. Ticks are of 6 points, and the names of phones are smaller.
    pixels_a_point = "300 / 72 * e.width / e.naturalWidth"
    assert 6 * min(each(page, "img", pixels_a_point)) > 8.9
    study = open_tables(report / "tables", ReportSettings())
    texts = named_figure(study, "phone_accuracy").findobj(Text)
    (scale,) = each(page, "img[alt*='accuracy against distance']", pixels_a_point)
    assert scale * min(text.get_fontsize() for text in texts if text.get_text()) > 8.9
    assert min(each(page, "#rows span", "parseFloat(getComputedStyle(e).fontSize)")) >= 11
    assert max(each(page, "td, td span", "e.getBoundingClientRect().right")) <= 390
    assert set(each(page, "td span", "e.getClientRects().length")) == {1}
    assert page.locator(".stacked").count() > 0


@pytest.mark.parametrize("forced", ["none", "active"])
def test_text_and_the_matrixs_labels_can_be_read_in_the_dark(visit, forced):
    page = visit(color_scheme="dark", forced_colors=forced)
    unfold(page)
    paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper)[:3])) < 50
    for selector in ("h1", "nav a", "#summary td", "#rows", "#columns", "#readout", "#marker"):
        assert contrast(page, selector) > 4.5, selector
    assert contrast(page, "#ramp") > 4.5


def test_print_unfolds_everything_and_keeps_every_column(visit):
    page = visit(**A4_PRINTABLE)
    closed = page.locator("details:not([open])").count()
    page.evaluate("""addEventListener("beforeprint", () => {
        window.left = document.querySelectorAll("details:not([open])").length })""")
    assert page.pdf(format="A4").startswith(b"%PDF")
    assert page.evaluate("left") == 0 < closed == page.locator("details:not([open])").count()
    page.emulate_media(media="print")
    cells = page.locator("figure:not([hidden]) td").count()
    edges = each(page, "td", "e.getBoundingClientRect().right")
    assert (
        len(edges) == cells
        and max(edges + each(page, "img, canvas", "e.getBoundingClientRect().right")) <= 687
    )
    assert page.locator(".caution").bounding_box()["y"] == 0
    assert each(page, "#matrix-title", "e.innerText")[0].startswith(
        "ADD between the phones of group 6"
    )
    assert each(page, "header, form, .save", "e.tagName") == []


@pytest.mark.parametrize(("media", "screen"), [("print", A4_PRINTABLE), ("screen", PHONE_SCREEN)])
def test_a_table_of_thirty_groups_keeps_every_number_in_sight(visit, report, media, screen):
    numbers = [f"−{k}.00 [−{k + 1}.00, 0.00]" for k in range(30)]
    listing = Listing("", ["Recipe", *(f"group{k}" for k in range(30))], [["default", *numbers]])
    wide = Made("Recipes", "recipes_compared", None, None, "", ["wide.tex"], listing)
    study = open_tables(report / "tables", ReportSettings())
    (report / "alone/wide.html").write_text(page_html(study, [wide], report), encoding="utf-8")
    page = visit(file="wide.html", **screen)
    page.emulate_media(media=media)
    unfold(page)
    assert each(page, "td.number", "e.textContent") == numbers
    edges = each(page, "td span", "e.getBoundingClientRect().right")
    assert max(edges) <= screen["viewport"]["width"]


def test_a_figure_is_saved_as_its_file_and_a_table_without_formulas(visit, report):
    page = visit()
    page.select_option("#recipe", RECIPE)
    saved = {}
    for kind in ("PNG", "TSV"):
        with page.expect_download() as download:
            page.click(f"#summary >> text=Save {kind} >> visible=true")
        saved[kind] = download.value.suggested_filename, download.value.path().read_bytes()
    files = {f"{p.parent.name}-{p.name}": p for p in report.glob("figures/*/*.png")}
    name, content = saved["PNG"]
    assert not name.startswith("default") and files[name].read_bytes() == content
    rows = list(csv.DictReader(io.StringIO(saved["TSV"][1].decode("utf-8-sig")), delimiter="\t"))
    assert [row["Group"] for row in rows] == ["6", GROUP, f"'{FORMULA}"]
    assert {row["Note"] for row in rows} == {"Synthetic speech"}
    final = rows_where(read_table(report / "tables/iterations.tsv"), recipe=RECIPE, iteration=4)
    lows = [float(row["Accuracy (%), low"]) for row in rows]
    assert lows == pytest.approx(list(final["accuracy_low"]), abs=0.051)


def test_without_scripts_every_group_and_recipe_is_shown(visit):
    page = visit(java_script_enabled=False)
    assert page.locator("#summary figure >> visible=true").count() == 4
