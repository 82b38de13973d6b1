"""One pass of HERest or HVite with our models, and HTK's results."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.hypotheses import SEARCH, Phones
from benchmarks.processes import Usage, run
from benchmarks.speech import Clip
from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.inference.loop import phone_loop
from hmmdiv.interchange import htk_recogniser
from hmmdiv.interchange.feature_kinds import parameter_kind
from hmmdiv.interchange.htk_features import write_features
from hmmdiv.interchange.scoring_files import write_mlf
from hmmdiv.model.model_set import Bigram, ModelSet
from hmmdiv.symbols import PAUSE, SILENCE

TRAINING_BEAMS = ("-t", 250, 150, 1000)
"""The HTK Book's."""
RECOGNITION_BEAM = ("-t", 200)


class Htk:
    """HTK's programs, in a folder that holds a model set."""

    def __init__(self, programs: Path, folder: Path, models: ModelSet) -> None:
        assert models.bigram is not None
        self.programs, self.folder, self.kind = programs, folder, parameter_kind(models)
        units, log_weights = phone_loop(models.bigram, 1, 0)
        htk_recogniser.write_models(folder / "models.mmf", models)
        htk_recogniser.write_list(folder / "models.list", list(models))
        htk_recogniser.write_dictionary(folder / "dictionary", units)
        htk_recogniser.write_network(folder / "network.slf", units, log_weights)
        # Binary models load fastest, which leaves the least to subtract.
        (folder / "edits").touch()
        command = ["-B", "-H", "models.mmf", "-w", "models.mmf", "edits", "models.list"]
        run([programs / "HHEd", *command], folder)

    def reestimate(self, clips: Sequence[Clip], *, pruned: bool) -> tuple[float, float]:
        """HERest's CPU time, and the log-likelihood a frame that it found."""
        (self.folder / "updated").mkdir(exist_ok=True)
        beams = TRAINING_BEAMS if pruned else ()
        options = ["-T", 1, "-B", "-m", 0, "-M", "updated", "-I", "labels.mlf", *beams]
        usage = self._without_start_up("HERest", [*options, "models.list"], clips)
        return usage.cpu, float(re.findall(r"average log prob per frame = (\S+)", usage.output)[0])

    def recognise(self, clips: Sequence[Clip], *, pruned: bool) -> tuple[float, Phones]:
        """HVite's CPU time, and what it heard."""
        beam = RECOGNITION_BEAM if pruned else ()
        options = [
            *("-l", "*", "-i", "heard.mlf", "-o", "ST", "-w", "network.slf", *beam),
            *("-s", SEARCH.bigram_weight, "-p", SEARCH.insertion_penalty),
        ]
        usage = self._without_start_up("HVite", [*options, "dictionary", "models.list"], clips)
        return usage.cpu, read_heard(self.folder / "heard.mlf")

    def _without_start_up(
        self, program: str, options: Sequence[object], clips: Sequence[Clip]
    ) -> Usage:
        """Our side is timed inside a process, so HTK's time on one tiny file is taken off."""
        first, frames = clips[0]
        tiny = Clip(replace(first, name="tiny", words=[Word("", first.phones[:1])]), frames[:25])
        command = [self.programs / program, "-H", "models.mmf", "-S", "files.scp", *options]
        usages = []
        for chosen in ([tiny], clips):
            for utterance, frames in chosen:
                write_features(self.folder / f"mfc/{utterance.name}.mfc", frames, self.kind)
            labels = {clip.utterance.name: _labels(clip.utterance) for clip in chosen}
            write_mlf(self.folder / "labels.mlf", labels, "lab")
            (self.folder / "files.scp").write_text("".join(f"mfc/{name}.mfc\n" for name in labels))
            usages.append(run(command, self.folder))
        return usages[1]._replace(cpu=usages[1].cpu - usages[0].cpu)


def read_heard(path: Path) -> Phones:
    """The labels that `HVite -o ST` wrote."""
    heard = {}
    for entry in path.read_text().split('\n"')[1:]:
        name, *phones, _ = entry.split()
        heard[Path(name.rstrip('"')).stem] = phones
    return heard


def read_bigram(path: Path) -> Bigram:
    """HBuild's back-off network as a full matrix, which gives every path the same best score."""
    text = path.read_text()
    words = re.findall(r"W=(\S+)", text)
    links = np.full((len(words), len(words)), -np.inf)
    for source, target, weight in re.findall(r"S=(\d+)\s+E=(\d+)\s+l=(\S+)", text):
        links[int(source), int(target)] = float(weight)
    back_off = words.index("!NULL")
    links = np.maximum(links, links[:, [back_off]] + links[back_off])
    phones = [word for word in words if not word.startswith("!")]
    rows, columns = ([words.index(w) for w in [*phones, edge]] for edge in ("!ENTER", "!EXIT"))
    return Bigram(phones, links[np.ix_(rows, columns)])


def _labels(utterance: Utterance) -> list[str]:
    words = (word.pronunciations[0] for word in utterance.words)
    return [SILENCE, *f" {PAUSE} ".join(words).split(), SILENCE]
