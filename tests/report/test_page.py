import html
import json
import re
import shutil
import subprocess

import pytest

from hmmdiv.analysis.tables import read_table, rows_where

GROUP, PHONE, RECIPE = "<b>&amp;$a_b$", "</script>&$_x$", "<i>&$r_2$"
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)

WATCH = (
    "<script>faults = []; addEventListener('error', (e) => faults.push(e.message), true)</script>"
)
# Does what a reader would, and leaves what it saw as the page's only text.
READER = """<script>addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const set = (control, value, event) => {
    control.value = value;
    control.dispatchEvent(new Event(event));
  };
  const controls = document.querySelector("#explorer form").elements;
  const canvas = document.querySelector("canvas");
  const shown = () => all(".tabs figure").filter((f) => f.offsetHeight).map((f) => f.innerText);
  const before = shown();
  const tabs = document.querySelector(".tabs select");
  set(tabs, tabs.options[1].value, "change");
  for (const key of ["recipe", "group", "method"])
    set(controls[key], controls[key].options[1].value, "change");
  set(controls.iteration, 2, "input");
  const box = canvas.getBoundingClientRect();
  const [x, y] = [box.width - 40, box.height - 4];
  const place = { clientX: box.left + x, clientY: box.top + y };
  canvas.dispatchEvent(new PointerEvent("pointermove", place));
  const shade = (x, y) => canvas.getContext("2d").getImageData(x, y, 1, 1).data[1];
  document.body.textContent = JSON.stringify({
    faults, before, after: shown(),
    requests: performance.getEntriesByType("resource").map((entry) => entry.name),
    widths: all("img").map((image) => image.naturalWidth),
    injected: all("main b, h3 i, td i, option *").length,
    cells: all("td").map((cell) => cell.textContent),
    text: document.body.innerText,
    overflow: document.documentElement.scrollWidth - innerWidth,
    readout: document.getElementById("readout").textContent,
    shades: [shade(box.width - 4, y), shade(x, y)],
  });
})</script>"""


@pytest.fixture(scope="module")
def seen(odd, tmp_path_factory):
    if CHROMIUM is None:
        pytest.skip("Chromium is not installed")
    folder = tmp_path_factory.mktemp("alone")
    page = (odd / "report.html").read_text(encoding="utf-8")
    page = page.replace("<title>", WATCH + "<title>").replace("</body>", READER + "</body>")
    (folder / "page.html").write_text(page, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={folder / 'profile'}"]
    command = [CHROMIUM, *flags, "--dump-dom", (folder / "page.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, check=True, timeout=120).stdout.decode()
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))


def test_the_page_loads_alone_with_every_figure(odd, seen):
    assert seen["faults"] == seen["requests"] == []
    assert len(seen["widths"]) == len(list(odd.glob("figures/**/*.png")))
    assert min(seen["widths"]) > 1000
    assert seen["overflow"] <= 0


def test_the_page_opens_with_the_synthetic_mark_and_the_finding(seen):
    assert seen["text"].startswith("Synthetic speech")
    assert 0 < seen["text"].index("The paper's claim") < seen["text"].index("The corpus")


def test_names_on_the_page_stay_text(seen):
    assert seen["injected"] == 0
    assert {GROUP, RECIPE} <= set(seen["cells"])


def test_choosing_a_group_shows_its_figures(seen):
    assert len(seen["before"]) == len(seen["after"]) > 0
    assert all("group 6 " in caption for caption in seen["before"])
    assert all(f"group {GROUP} " in caption for caption in seen["after"])


def test_pointing_at_a_cell_shows_the_tables_value(odd, seen):
    key = {"recipe": RECIPE, "group": GROUP, "method": "variational", "iteration": 3}
    add = rows_where(read_table(odd / "tables/add.tsv"), **key, phone=PHONE, other="T")[
        "add"
    ].item()
    assert seen["readout"].startswith(f"ADD({PHONE}, T) = ")
    shown = re.search(r"= ([\d,.]+);", seen["readout"])[1]
    assert float(shown.replace(",", "")) == pytest.approx(add, rel=1e-4)
    itself, other = seen["shades"]
    assert itself < other


def test_a_speakers_name_is_in_nothing_that_gets_shared(odd):
    assert b"Wilhelmina" in (odd / "corpus/utterances.tsv").read_bytes()
    shared = [*odd.glob("tables/*"), *odd.glob("figures/**/*.*"), odd / "report.html"]
    assert {path.suffix for path in shared} == {".tsv", ".txt", ".png", ".svg", ".tex", ".html"}
    for path in shared:
        assert b"wilhelmina" not in (path.name.encode() + path.read_bytes()).lower(), path
