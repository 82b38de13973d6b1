from corpora import errors_of, prepared, skips_of, utterances_of, write_wav
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.manifest import read_manifest, write_manifest
from hmmdiv.corpus.readers.kaldi import read_listing


def write_files(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)


@given(
    st.dictionaries(st.text("a0.-é", min_size=1), st.text("a |é\t").map(str.strip)),
    st.sampled_from([" ", "\t", "  "]),
    st.sampled_from(["\n", "\r\n", " \n\n"]),
)
def test_a_listing_is_read_back(tmp_path_factory, values, gap, end):
    path = tmp_path_factory.getbasetemp() / "listing"
    path.write_bytes("".join(key + gap + value + end for key, value in values.items()).encode())
    assert {key: value for key, (_, value) in read_listing(path, Findings()).items()} == values


def test_segments_pipes_and_side_files_are_read_from_a_recipes_folder(tmp_path):
    write_wav(tmp_path / "audio" / "r.sph", seconds=2, channels=2)
    files = {
        "wav.scp": f"r sph2pipe -f wav -c 2 audio/r.sph |\nq touch {tmp_path}/ran |\n",
        "segments": "a r 0 1\nb r 1 -1\nc q 0 1\nd r 0.5 1\ne r 0.2 1\nf r 1\n",
        "text": "a K AE1 T\nb S AE1 T\nc K\ne K\nf K\ng K\n",
        "utt2spk": "a 01\nb 02\nc 02\nd 02\nf 02\ng 02\n",
        "spk2age": "01 6\n02 6\n",
    }
    write_files(tmp_path / "data" / "all", files)
    corpus = {"format": "kaldi", "path": str(tmp_path / "data/all"), "transcripts": "phones"}
    result = prepared(corpus)
    assert [(u.speaker, u.start, u.seconds, u.channel, u.phones) for u in result.groups["6"]] == [
        ("01", 0, 1, 2, ["K", "AE", "T"]),
        ("02", 1, 1, 2, ["S", "AE", "T"]),
    ]
    assert skips_of(result) == {
        **{"c": "command in wav.scp", "d": "no transcript", "e": "no speaker"},
        **{"f": "bad times", "g": "missing recording"},
    }
    assert not (tmp_path / "ran").exists()
    (tmp_path / "data/all/text").write_text("a K\nb K\na T\n")
    assert 'text, line 3: "a" is also on line 1' in errors_of(corpus)


def test_speechocean762_keeps_each_words_own_phones_in_order(tmp_path):
    for split, name in (("train", "1"), ("test", "2")):
        write_wav(tmp_path / "WAVE" / f"{name}.WAV", seconds=1)
        files = {"wav.scp": f"{name}\tWAVE/{name}.WAV", "utt2spk": f"{name} 0{name}"}
        write_files(tmp_path / split, files | {"text": f"{name}\tA BEE", "spk2age": f"0{name} 6"})
    phones = "1.10\tB_B IY1_E\n1.9\tAH0_S\n2.0\tEY1_S\n2.1\tB_B IY0_E\n"
    write_files(tmp_path / "resource", {"text-phone": phones})
    utterances = utterances_of({"format": "speechocean762", "path": str(tmp_path)})
    assert [(u.split, u.words) for u in utterances] == [
        ("train", [("a", ["AH"]), ("bee", ["B IY"])]),
        ("test", [("a", ["EY"]), ("bee", ["B IY"])]),
    ]


def test_channels_and_rates_are_those_that_kaldi_would_get(tmp_path):
    write_wav(tmp_path / "r.wav", seconds=1, channels=2)
    values = {
        "file": "r.wav",
        "mixed": "sox r.wav -c 1 -t wav - |",
        "narrow": "sox -r 16000 r.wav -r 8000 -t wav - remix 2 |",
        "slowed": "sox -r 8000 r.wav -t wav - |",
    }
    files = {
        "wav.scp": "".join(f"{name} {value}\n" for name, value in values.items()),
        "segments": "".join(f"{name} {name} 0.25 -1.000\n" for name in values),
        "text": "".join(f"{name} K AE T\n" for name in values),
        "utt2spk": "".join(f"{name} {name}\n" for name in values),
        "spk2age": "".join(f"{name} 6\n" for name in values),
    }
    write_files(tmp_path, files)
    corpus = {"format": "kaldi", "path": str(tmp_path), "transcripts": "phones", "max_skipped": 1}
    result = prepared(corpus)
    write_manifest(tmp_path / "manifest.tsv", result.groups["6"])
    assert [(u.channel, u.rate, u.seconds) for u in read_manifest(tmp_path / "manifest.tsv")] == [
        *((1, None, 0.75), (None, None, 0.75), (2, 8000, 0.75))
    ]
    assert skips_of(result) == {"slowed": "command in wav.scp"}
    assert "converted by wav.scp to 8000 Hz" in "".join(result.findings.describe_others(None))
    assert prepared(corpus | {"channel": 2}).groups["6"][0].channel == 2
