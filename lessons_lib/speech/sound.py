"""A sound as numbers, and as a file."""

import base64
import io
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np
import scipy

from lessons_kit import storage
from lessons_kit.errors import Unavailable, require_between, require_one_of
from lessons_lib.common import Array

LONGEST, LARGEST = 30, 50_000_000  # seconds, and bytes of a file
LIMIT = f"A recording may have up to {LONGEST} seconds and {LARGEST // 10**6} MB."


def praat() -> Any:
    """The package that holds Praat, the phonetician's program."""
    try:
        import parselmouth
    except ImportError:
        raise Unavailable(
            "The synthetic voice needs the package praat-parselmouth, which is not installed. It "
            "has no build for Linux or Windows on Arm."
        ) from None
    return parselmouth


@dataclass(frozen=True, eq=False, repr=False)
class Sound:
    """Air pressure, `rate` times a second. At the end of a cell it shows as a player."""

    samples: Array
    rate: int
    phonemes: tuple[tuple[str, float, float], ...] = ()  # each with its start and end, if known

    def __repr__(self) -> str:
        return f"<sound of {self.seconds:.2f} s, {self.rate:,} samples a second>"

    @property
    def seconds(self) -> float:
        """How long it lasts."""
        return len(self.samples) / self.rate

    def audible(self) -> Self:
        """Itself, if it could hold a word."""
        if self.seconds < 0.1 or np.ptp(self.samples) < 1e-4:
            raise ValueError("The recording is silent, or too short to hold a word.")
        return self

    def resampled(self, rate: int) -> Self:
        """The same sound at another rate."""
        return type(self)(
            scipy.signal.resample_poly(self.samples, rate, self.rate), rate, self.phonemes
        )

    def in_noise(self, decibels: float, seed: int = 0) -> Self:
        """With white noise that is so many decibels weaker than the speech, pauses aside."""
        require_between("decibels", decibels, -40, 100)
        speaking = self.samples[np.abs(self.samples) >= np.abs(self.samples).max() / 100]
        level = np.sqrt(np.mean(speaking**2)) / 10 ** (decibels / 20)
        noise = np.random.default_rng(seed).normal(0, level, len(self.samples))
        return type(self)(self.samples + noise, self.rate, self.phonemes)

    def wav(self) -> bytes:
        """The bytes of a WAV file, at a comfortable loudness."""
        file, peak = io.BytesIO(), np.abs(self.samples).max() or 1
        scipy.io.wavfile.write(file, self.rate, (16_000 * self.samples / peak).astype(np.int16))
        return file.getvalue()

    def save(self, path: str | Path) -> None:
        """Write it to a .wav file."""
        require_one_of("The file's ending", Path(path).suffix.lower(), [".wav"])
        storage.write(path, self.wav())

    def _repr_html_(self) -> str:
        source = f"data:audio/wav;base64,{base64.b64encode(self.wav()).decode()}"
        return (
            f'<audio controls aria-label="A sound of {self.seconds:.1f} seconds" '
            f'src="{source}"></audio>'
        )


Recording = str | Path | bytes | Sound  # a file, by its name or its content, or what it holds


def read(file: Recording) -> Sound:
    """Open a recording: WAV, MP3, M4A, WebM, Ogg, FLAC and more. The loudest channel is kept."""
    if isinstance(file, Sound):
        return file
    if isinstance(file, bytes):
        return _decode(file, "That file")
    path = Path(file).expanduser()
    if not path.is_file():
        raise ValueError(f"There is no file {path}.")
    if path.stat().st_size > LARGEST:
        raise ValueError(f"{path.name} is too large. {LIMIT}")
    return _decode(path.read_bytes(), path.name)


def _decode(content: bytes, name: str) -> Sound:
    import av  # late: only a recording needs it

    frames, seconds = [], 0.0
    # With no protocols, a playlist that is dressed as a recording can open nothing.
    options = {"protocol_whitelist": "none"}
    # Before version 19, PyAV stops at a tag that is not UTF-8. From 19 on, it has no such argument.
    is_old = int(av.__version__.split(".")[0]) < 19
    tags: dict[str, Any] = {"metadata_errors": "ignore"} if is_old else {}
    try:
        with av.open(io.BytesIO(content), "r", options=options, **tags) as file:
            for packet in file.demux(audio=0):
                with suppress(av.InvalidDataError):  # padding, or the tag between joined files
                    for frame in packet.decode():
                        frames.append(frame)
                        seconds += frame.samples / frame.rate
                if seconds > LONGEST + 0.1:  # an encoder pads the ends a little
                    break
        channels = _as_floats(frames)
    except (av.FFmpegError, IndexError, ValueError):
        raise ValueError(f"{name} cannot be read as sound.") from None
    if seconds > LONGEST + 0.1:
        raise ValueError(f"{name} is too long. {LIMIT}")
    return Sound(channels[channels.std(axis=1).argmax()], frames[0].rate)


def _as_floats(frames: list[Any]) -> Array:
    """(channels, samples), at the rate of the first frame. Joined files may differ in theirs."""
    import av

    pieces = []
    for _, alike in groupby(frames, lambda each: (each.rate, each.layout.name, each.format.name)):
        converter = av.AudioResampler("flt", frames[0].layout, frames[0].rate)
        for frame in (*alike, None):  # None asks for what is left
            pieces += [x.to_ndarray().reshape(x.samples, -1) for x in converter.resample(frame)]
    return np.nan_to_num(np.concatenate(pieces).T.astype(float), posinf=0, neginf=0)
