CORPUS_CHANGED = LOGS / "corpus-changed"


@cache
def corpus_changed():
    """A file that is newer than the manifest if anything that the manifest came from has changed.

    A folder as input would miss an edit inside it, and thousands of inputs would slow Snakemake.
    """
    if sources.needs_download(STUDY.corpus):
        CORPUS_CHANGED.unlink(missing_ok=True)
    elif not CORPUS_CHANGED.exists() or (RESULTS.sources.exists() and sources.changed(RESULTS.sources)):
        LOGS.mkdir(parents=True, exist_ok=True)
        CORPUS_CHANGED.touch()
    return CORPUS_CHANGED


# The corpus itself is no rule's output, or Snakemake could delete a user's own copy of it.
if sources.needs_download(STUDY.corpus):

    rule download_corpus:
        """speechocean762 from OpenSLR, checked against its SHA-256."""
        output:
            touch(CORPUS_CHANGED),
        log:
            LOGS / "download_corpus.log",
        params:
            job=job("download_corpus", path=sources.DOWNLOAD_PATH),
        shell:
            RUN_STAGE


checkpoint prepare_corpus:
    """Read, check, group and split the corpus into one manifest."""
    input:
        changed=lambda _: corpus_changed(),
    output:
        utterances=RESULTS.utterances,
        skipped=RESULTS.skipped,
        groups=RESULTS.groups,
        scoring_map=RESULTS.scoring_map,
        summary=RESULTS.summary,
        sources=RESULTS.sources,
    log:
        LOGS / "prepare_corpus.log",
    params:
        job=job(
            "prepare_corpus",
            output=RESULTS.root,
            settings=STUDY.selection,
            sample_rate=max(recipe.features.sample_rate for recipe in STUDY.recipes),
        ),
    shell:
        RUN_STAGE
