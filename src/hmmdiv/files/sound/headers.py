"""What headers say of a recording's length, and when not to believe them."""

import mmap
import re
from typing import BinaryIO, Literal, NamedTuple

import soundfile

from hmmdiv.files.sound.faults import Unusable

HEAD_BYTES = 1024

# libsndfile reads what there is of most cut files, and says so only in its log.
_SHORT_DATA = re.compile(r"(?:data|SSND|riff|Data Size) *: (\d+) \(should be (\d+)\)")
_NO_END = re.compile(r"Junk after the last page|does not match value from 'ds64'")
# A program that writes to a pipe cannot know the size, and puts a number above this.
_UNKNOWN_SIZE = 0x7F000000
_MAX_SIZE = 2**32 - 1
_MAX_CHUNKS = 100
_CHUNK_NAME = re.compile(rb"[ -~]{4}")
_TAG = re.compile(rb"(?i:id3)|TAG|APETAGEX|LIST")
_PADDING_BYTES = 512


class _Container(NamedTuple):
    byte_order: Literal["little", "big"]
    sound_chunk: bytes


_CONTAINERS = {b"RIFF": _Container("little", b"data"), b"FORM": _Container("big", b"SSND")}


def mended(path: str, file: BinaryIO, head: bytes, size: int) -> mmap.mmap | None:
    """A private view of a WAV or AIFF file with the true size of its sound, or None if it has that.

    A recorder that stops abruptly leaves the size at zero or at its last update, and some
    programs write the size of the whole file there. In each case the sound runs to the file's end.
    """
    if not (container := _CONTAINERS.get(head[:4])):
        return None
    order, start = container.byte_order, 12
    for _ in range(_MAX_CHUNKS):
        file.seek(start)
        header = file.read(8)
        start, stated = start + 8, int.from_bytes(header[4:], order)
        if header[:4] == container.sound_chunk or start > size:
            break
        start += stated + stated % 2
    if header[:4] != container.sound_chunk or start >= size:
        return None
    if size - start - stated > _PADDING_BYTES:
        file.seek(start + stated)
        after = file.read(9)
        if head[:4] in (after[:4], after[1:5]):
            raise Unusable(
                "unreadable recording",
                f"{path} is several files joined with their headers. Join the originals as "
                "sound: sox A.wav B.wav OUT.wav",
            )
        # Not every program pads a chunk of odd size, as it should.
        if any(_is_chunk(after[pad:], order, size - start - stated) for pad in {0, stated % 2}):
            return None
    elif stated not in (size, size - 8):
        return None
    if size > _MAX_SIZE:
        raise Unusable(
            "unreadable recording",
            f"{path} is over the 4 GB that its header can state. Convert it: "
            "ffmpeg -ignore_length 1 -i IN OUT.flac",
        )
    view = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
    view[4:8] = (size - 8).to_bytes(4, order)
    view[start - 4 : start] = (size - start).to_bytes(4, order)
    return view


def _is_chunk(header: bytes, order: Literal["little", "big"], room: int) -> bool:
    """Whether these bytes begin metadata, and not further samples."""
    fits = int.from_bytes(header[4:8], order) <= room
    return bool(_TAG.match(header) or (_CHUNK_NAME.match(header) and fits))


def is_cut(sound: soundfile.SoundFile, head: bytes) -> bool:
    """Whether the file ends before the sound that its header states."""
    if head.startswith(b"NIST_1A") and (count := re.search(rb"sample_count -i (\d+)", head)):
        return bool(int(count[1]) > sound.frames)
    log = sound.extra_info
    if "(should be" in log and (sizes := _SHORT_DATA.search(log)):
        return int(sizes[2]) + 1 < int(sizes[1]) < _UNKNOWN_SIZE
    return bool(_NO_END.search(log))


def mp3_states_length(file: BinaryIO) -> bool:
    """Whether the first frame is a Xing, Info or VBRI header. Otherwise a length is a guess."""
    file.seek(0)
    tag = file.read(10)
    # An ID3 tag gives its size in four digits of seven bits.
    size = sum(byte << 7 * place for place, byte in enumerate(reversed(tag[6:])))
    file.seek(10 + size if tag.startswith(b"ID3") else 0)
    return bool(re.search(rb"Xing|Info|VBRI", file.read(48)))
