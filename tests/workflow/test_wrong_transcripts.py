from hmmdiv.corpus.synthetic import write_corpus
from hmmdiv.files.tsv import read_rows, write_rows
from workflow import runs


def test_a_slipped_column_stops_a_study_with_its_list_until_the_user_insists(tmp_path):
    corpus = tmp_path / "corpus"
    write_corpus(corpus, seed=0, ages=[6, 12], speakers=8, utterances=10)
    rows = list(read_rows(corpus / "corpus.tsv"))
    moved = (row | {"text": rows[n - 1]["text"]} for n, row in enumerate(rows))
    write_rows(corpus / "corpus.tsv", list(rows[0]), (list(row.values()) for row in moved))

    runs.save(tmp_path, runs.study(corpus))
    printed = runs.hmmdiv_run(tmp_path, "--cores", 1, succeeds=False)
    assert "slipped by a row" in printed and "Traceback" not in printed
    assert not (tmp_path / "out/tables/summary.txt").exists()
    scores = [float(row["score"]) for row in read_rows(tmp_path / "out/corpus/suspect.tsv")]
    assert len(scores) > 0.8 * len(rows) and scores == sorted(scores)

    runs.save(tmp_path, runs.study(corpus, diagnostics={"stop_on_wrong_transcripts": False}))
    assert runs.planned(tmp_path).isdisjoint({"prepare_corpus", "screen_transcripts"})
    runs.snakemake(tmp_path, "out/jobs/require_fit.sha256")
