"""The two jobs that look for wrong transcripts, once for the whole study."""

from hmmdiv.settings.study import Study
from hmmdiv.study import resources
from hmmdiv.study.jobs import Job, Step


def screening_steps(study: Study, sizes: resources.Sizes, extract: Step) -> tuple[Step, Step]:
    """Returns the step that lists suspects by the first recipe's features, and the one that stops.

    They are two because Snakemake deletes the files of a job that fails, and the list is what the
    user then needs.
    """
    layout = extract.layout

    def cost(_: str) -> resources.Cost:
        corpus = sizes.corpus
        mapped = min(resources.FEATURE_MB_AN_HOUR * corpus.hours, 8000)
        return resources.Cost(300 + 0.008 * corpus.utterances + mapped, 4 + corpus.hours)

    screen = Step(
        layout,
        "screen_transcripts",
        "screen_transcripts",
        "screen_transcripts",
        "Looking for recordings that do not fit their transcripts",
        {"output": layout.root, "features": study.recipes[0].features.stored},
        cost,
        needs=lambda _: [Job(extract)],
        uses_kernels=True,
    )
    require = Step(
        layout,
        "require_fit",
        "require_fit",
        "require_fit",
        "Checking that most transcripts fit",
        {"output": layout.root, "stop": study.diagnostics.stop_on_wrong_transcripts},
        lambda _: resources.TRIVIAL,
        needs=lambda _: [Job(screen)],
    )
    return screen, require
