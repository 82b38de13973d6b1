import base64
import csv
import io
import re
from dataclasses import replace

import pandas as pd
import pytest

from hmmdiv.report.listing import Listing
from hmmdiv.report.page import page_html
from hmmdiv.report.used_settings import used_settings


def with_settings(study, settings):
    """The default recipe's view, had the study been given these settings."""
    table = study.tables["settings"]
    table = table.assign(text=table["key"].map(settings).fillna(table["text"]))
    return replace(study, tables=study.tables | {"settings": table}).of("default")


def cells(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def test_the_page_refers_to_no_other_file_and_holds_names_as_text(odd):
    page = (odd / "report.html").read_text(encoding="utf-8")
    links = re.findall(r'\b(?:src|href)="(.{0,5})', page)
    assert links and all(link.startswith(("data:", "#")) for link in links)
    assert page.count("data:image/png") == len(list(odd.glob("figures/**/*.png")))
    assert page.count("<script") == page.count("</script>") == 2
    assert "<b>&amp;" not in page and "<i>&" not in page and "&lt;b&gt;&amp;amp;$a_b$" in page


def test_the_cautions_come_before_anything_else(study, tmp_path):
    corpus = study.tables["corpus"]
    corpus = corpus.assign(text=corpus["text"].mask(corpus["key"] == "same_speakers", "true"))
    page = page_html(replace(study, tables=study.tables | {"corpus": corpus}), [], tmp_path)
    top = page[page.index("<body>") : page.index("<header>")]
    assert "Synthetic speech" in top and "Same speakers in training and test" in top
    assert "who are not in the training data" not in page


@pytest.mark.parametrize(
    ("given", "brought_in"),
    [
        ({"features.splice": "3"}, {"features.lda_dimensions", "training.lda_at"}),
        ({"training.mmi_iterations": "4"}, {"training.mmi_boost", "training.mmi_scale"}),
        ({"training.pooled_iterations": "4"}, {"training.prior_frames"}),
        ({"diagnostics.durations": "TRUE"}, set()),
    ],
)
def test_a_setting_is_listed_only_when_the_study_uses_it(study, given, brought_in):
    plain = used_settings(study.of("default"))
    assert used_settings(with_settings(study, given)).keys() - plain.keys() == {*given, *brought_in}
    assert not [key for key in plain if "synthetic" in key or not plain[key]]


@pytest.mark.parametrize("key", ["features.trim_silence", "recognition.tune"])
def test_a_default_that_is_turned_off_is_listed(study, key):
    assert used_settings(with_settings(study, {key: "false"}))[key] == "false"


def test_the_methods_give_the_search_weights_that_were_tuned(study, tmp_path):
    tuned = {"recipe": "default", "fold": [1, 2], "bigram_weight": [6, 7], "insertion_penalty": 2.5}
    tuning = pd.DataFrame(tuned | {"accuracy": 50.0})
    page = page_html(replace(study, tables=study.tables | {"tuning": tuning}), [], tmp_path)
    weights = re.findall(r"bigram weight of (.*) and an insertion penalty of (.*)\.", page)
    assert weights == [("6.0 to 7.0", "2.5"), ("12.0", "−5.0")]


def test_a_saved_table_has_plain_numbers_and_no_formula():
    rows = [["=cmd|x", "−1,234.5 [−2,000.0, 3.0]", "1.0 ± 0.2"], ["1,000", "–", "=1+1"]]
    assert cells(Listing("", ["=A1", "a", "b"], rows).tsv("Synthetic")) == [
        ["'=A1", "a", "a, low", "a, high", "b", "b, standard error", "Note"],
        ["'=cmd|x", "-1234.5", "-2000.0", "3.0", "1.0", "0.2", "Synthetic"],
        ["1,000", "", "", "", "'=1+1", "", "Synthetic"],
    ]


def test_a_wide_table_is_split_into_parts_that_keep_every_column_and_the_labels():
    groups = [f"g{k}" for k in range(15)]
    listing = Listing("", ["Run", *groups], [["a", *(f"0.{k:03}" for k in range(15))]])
    assert listing.blocks(200) == [listing]
    parts = listing.blocks(50)
    assert [len(part.header) for part in parts] == [7, 7, 4]
    assert {part.rows[0][0] for part in parts} == {"a"}
    kept = [pair for p in parts for pair in zip(p.header[1:], p.rows[0][1:], strict=True)]
    assert kept == list(zip(groups, listing.rows[0][1:], strict=True))


def test_a_speakers_name_is_in_nothing_that_gets_shared(odd):
    assert b"Wilhelmina" in (odd / "corpus/utterances.tsv").read_bytes()
    shared = [*odd.glob("tables/*"), *odd.glob("figures/**/*.*"), odd / "report.html"]
    assert {path.suffix for path in shared} == {".tsv", ".txt", ".png", ".svg", ".tex", ".html"}
    for path in shared:
        assert b"wilhelmina" not in (path.name.encode() + path.read_bytes()).lower(), path
    page = (odd / "report.html").read_text(encoding="utf-8")
    saved = [base64.b64decode(text) for text in re.findall(r'values;base64,([^"]*)', page)]
    assert saved and not any(b"wilhelmina" in table.lower() for table in saved)
