from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.pronounce import UNCLEAR, pronounce
from hmmdiv.settings.corpus import CorpusSettings


def pronounced(texts, **settings):
    entries = [Entry(str(n), "s", "a.wav", "t.csv", text=text) for n, text in enumerate(texts)]
    findings = Findings()
    pronounce(entries, CorpusSettings(format="table", **settings), None, findings)
    return entries, findings


def phones(entry):
    return " ".join(word.pronunciations[0] for word in entry.words)


def test_a_salt_corpus_shows_what_a_lone_c_is():
    entries, findings = pronounced(["C the dog/s.", "C go home.", "C X."])
    assert [*map(phones, entries)] == ["DH AH D AA G Z", "G OW HH OW M", "spn"]
    assert "SALT" in findings.notes[-1]


def test_doubtful_transcripts_are_skipped_and_open_words_are_named():
    entries, findings = pronounced(["go (to mum) home", "105 or 3", "wha(t) is it", "go"])
    assert [entry.fault and entry.fault[0] for entry in entries] == [UNCLEAR, None, None, None]
    assert findings.warnings["numerals with several readings"][0].startswith("105:")
    assert findings.warnings["words with unknown phones"][0].startswith("wha(t):")


def test_phone_transcripts_lose_stress_and_unspaced_ones_are_named():
    entries, _ = pronounced(["ˈa . b a", "ˌ b ˈa", "ðə ˈdɔɡ"], transcripts="phones")
    assert [*map(phones, entries[:2])] == ["a b a", "b a"]
    assert entries[2].fault == (UNCLEAR, '"ˈdɔɡ" is several phones. Put spaces between them.')


def test_numerals_are_read_in_the_language_of_the_corpus(tmp_path):
    (tmp_path / "de.txt").write_text("drei d r aI\nHunde h U n d @\n")
    entries, _ = pronounced(["3 Hunde"], lexicon=str(tmp_path / "de.txt"), language="de")
    assert phones(entries[0]) == "d r aI h U n d @"


def test_c_is_the_letter_in_prose_and_in_doubt_beside_salt():
    prose = ["C comes after B.", *["The dog ran."] * 30]
    assert phones(pronounced(prose)[0][0]).startswith("S IY K")
    assert pronounced([*prose, "C the dog/s ran."])[0][0].fault[0] == UNCLEAR
