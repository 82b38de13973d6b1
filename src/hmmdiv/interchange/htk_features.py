"""HTK's feature files (HTK Book, "HTK Format Parameter Files")."""

import struct
from pathlib import Path

import numpy as np

from hmmdiv.arrays import Float32Array, FloatArray
from hmmdiv.errors import InputError
from hmmdiv.files.whole import written_whole

FRAME_PERIOD = 100_000
"""10 ms, in HTK's units of 100 ns."""

_HEADER = struct.Struct(">iiHH")
_BASES = {"MFCC": 6, "USER": 9}
_QUALIFIERS = {"D": 0o400, "A": 0o1000, "Z": 0o4000, "0": 0o20000}
_BASE_MASK, _COMPRESSED, _CHECKSUM = 0o77, 0o2000, 0o10000
_INTEGER_BASES = {0, 5, 10}  # WAVEFORM, IREFC and DISCRETE


def read_features(path: Path | str) -> Float32Array:
    """The frames of a file that HCopy wrote, shape (frames, features)."""
    content = Path(path).read_bytes()
    frames, _, frame_bytes, kind = _HEADER.unpack(
        content[: _HEADER.size].ljust(_HEADER.size, b"\0")
    )
    if kind & _COMPRESSED:
        raise InputError(f"{path} is compressed. Copy it with HCopy and SAVECOMPRESSED = F.")
    size = _HEADER.size + frames * frame_bytes + (2 if kind & _CHECKSUM else 0)
    if len(content) != size or frame_bytes % 4 or (kind & _BASE_MASK) in _INTEGER_BASES:
        raise InputError(f"{path} is cut short or is not an HTK feature file. Write it again.")
    values = np.frombuffer(content, ">f4", frames * frame_bytes // 4, _HEADER.size)
    return values.astype(np.float32).reshape(frames, frame_bytes // 4)


def write_features(path: Path | str, features: FloatArray, kind: str = "MFCC_0_D_A_Z") -> None:
    """Write (frames, features) at 10 ms a frame, under a parameter kind of MFCC or USER."""
    base, *qualifiers = kind.split("_")
    code = _BASES[base] + sum(_QUALIFIERS[qualifier] for qualifier in qualifiers)
    header = _HEADER.pack(len(features), FRAME_PERIOD, 4 * features.shape[1], code)
    with written_whole(Path(path)) as partial:
        partial.write_bytes(header + features.astype(">f4").tobytes())
