"""MP3, and what phones and browsers record, decoded by FFmpeg's libraries through PyAV."""

from collections.abc import Iterator
from typing import BinaryIO

import av
from av.container import InputContainer

from hmmdiv.arrays import Float32Array
from hmmdiv.files.sound.faults import CONVERT, Unusable, cut_short, damaged
from hmmdiv.files.sound.headers import mp3_states_length

# FFmpeg also knows playlists, which would make it open other files and addresses.
_CONTAINERS = "mp3,mov,matroska,aac,ogg,flac,asf,amr,caf,wav"
_BLOCK_FRAMES = 2**16
_SLACK_SECONDS = 0.25
"""Stated times may count a codec's delay and padding, and a browser's clock is uneven."""
_MP3_SLACK_SECONDS = 0.005
"""An MP3's header counts samples, so the loss of a single frame shows."""


def decoded_blocks(path: str, file: BinaryIO) -> Iterator[tuple[Float32Array, int]]:
    """The sound as blocks of shape (samples, channels), each with the rate.

    The priming samples and the padding that the file declares are left out.
    """
    stated_by_mp3 = mp3_states_length(file)
    file.seek(0)
    try:
        options = {"format_whitelist": _CONTAINERS}
        container = av.open(file, "r", container_options=options)
    except (av.FFmpegError, OSError):
        file.seek(4)
        if file.read(4) == b"ftyp":  # MP4's index is written last.
            raise cut_short(path) from None
        raise Unusable(
            "unreadable recording", f"{path} is not audio that can be read. Convert it: {CONVERT}"
        ) from None
    with container:
        if not container.streams.audio:
            raise Unusable("empty recording", f"{path} has no sound track. Name the recording.")
        stream = container.streams.audio[0]
        if stream.codec_context is None:
            raise Unusable(
                "unreadable recording", f"{path} has an unknown codec. Export it again, as WAV."
            )
        least = _least_seconds(container, stream, stated_by_mp3)
        as_floats = av.AudioResampler("flt", frame_size=_BLOCK_FRAMES)
        seconds = 0.0
        try:
            for frame in _frames(path, container, stream):
                for block in as_floats.resample(frame):
                    seconds += block.samples / block.rate
                    samples = block.to_ndarray().astype("float32", copy=False)
                    yield samples.reshape(block.samples, -1), block.rate
        except av.FFmpegError:
            raise damaged(path) from None
        except ValueError:
            raise Unusable(
                "unreadable recording",
                f"{path} changes its rate or its channels part-way. Convert it: {CONVERT}",
            ) from None
        if seconds < least:
            raise cut_short(path)


def _frames(
    path: str, container: InputContainer, stream: av.AudioStream
) -> Iterator[av.AudioFrame | None]:
    """Every frame, with no hole between two, and then None."""
    end, rejected = None, False
    for packet in container.demux(stream):
        if end is None and stream.codec_context.name == "opus":
            _declare_priming(packet, stream.codec_context.extradata or b"")
        try:
            frames = packet.decode()
        except av.InvalidDataError:
            # Tags before and after an MP3's sound reach the decoder as if they were frames.
            if container.format.name != "mp3":
                raise
            rejected = end is not None
            continue
        for frame in frames:
            if rejected:
                raise damaged(path)
            start = (end or 0.0) if frame.time is None else frame.time
            if end is not None and start > end + _SLACK_SECONDS:
                raise Unusable(
                    "damaged recording",
                    f"{path} has no samples from {end:.2f} to {start:.2f} s. Copy it again, or "
                    "fill the gap: ffmpeg -i IN -af aresample=async=1 OUT.wav",
                )
            end = start + frame.samples / frame.rate
            yield frame
    yield None


def _declare_priming(packet: av.Packet, opus_header: bytes) -> None:
    """Have at least the priming samples that Opus's own header counts left out (RFC 7845).

    FFmpeg 5 writes too short a delay into WebM when it encodes at a rate under 48 kHz.
    """
    skip = packet.get_sidedata("skip_samples")
    priming, declared = int.from_bytes(opus_header[10:12], "little"), bytes(skip)
    if declared and int.from_bytes(declared[:4], "little") < priming:
        skip.update(priming.to_bytes(4, "little") + declared[4:])
        packet.set_sidedata(skip)


def _least_seconds(container: InputContainer, stream: av.AudioStream, stated_by_mp3: bool) -> float:
    """How long the sound must be to agree with the file. A browser's WebM states no length."""
    kind = container.format.name.split(",")[0]
    seconds = float((stream.duration or 0) * (stream.time_base or 0))
    if kind == "mp3" and stated_by_mp3:
        return seconds - _MP3_SLACK_SECONDS
    if kind == "matroska" and len(container.streams) == 1:
        seconds = ((container.duration or 0) - (container.start_time or 0)) / av.time_base
    elif kind not in ("mov", "flac"):
        return 0.0
    return seconds - _SLACK_SECONDS
