"""speechocean762: Kaldi directories, and the phones of each word in resource/text-phone."""

import re
from collections import defaultdict

from hmmdiv.corpus.readers import Corpus, Request, kaldi
from hmmdiv.errors import InputError

CREDIT = (
    "speechocean762 (OpenSLR 101), by Junbo Zhang, Zhiwen Zhang, Yongqing Wang, Zhiyong Yan, "
    "Qiong Song, Yukai Huang, Ke Li, Daniel Povey and Yujun Wang, Interspeech 2021."
)

_POSITION_IN_WORD = re.compile(r"_[BIES]\b")


def read(request: Request) -> Corpus:
    """Each word has the one pronunciation that the corpus gives it in that utterance."""
    path = request.path / "resource" / "text-phone"
    if not path.exists():
        raise InputError(
            f"corpus.path: {request.path} has no resource/text-phone. Name the folder of "
            "speechocean762 that holds train, test, resource and WAVE."
        )
    words = defaultdict(list)
    for key, (line, phones) in kaldi.read_listing(path, request.findings).items():
        name, _, position = key.rpartition(".")
        if not position.isdecimal():
            raise InputError(
                f'{path}, line {line}: "{key}" is not an utterance, a dot and a word\'s number. '
                "Unpack the corpus again."
            )
        words[name].append((float(position), phones))
    entries = kaldi.read(request).entries
    for entry in entries:
        said = " | ".join(phones for _, phones in sorted(words[entry.name]))
        entry.phones = _POSITION_IN_WORD.sub("", said)
        if not said:
            entry.fault = "no transcript", f'"{entry.name}" is not in {path}. Unpack it again.'
    return Corpus(entries, credit=CREDIT)
