"""Between one spell and a subject's next: they touch, there is a pause, or they overlap."""

from dataclasses import replace

import numpy as np

from markov_core.errors import MarkovError, Undecided, counted, quoted
from markov_core.estimation.data.sequences import Sequences
from markov_core.numerics import Floats

PAUSES = {
    "unwatched": "Nobody knows: the subject was not watched",
    "held": "The earlier spell went on, as when an end is the spell's last day",
}


def whole_spells(data: Sequences) -> Sequences:
    """An observation for each spell, where the reader made one for each of its periods."""
    if data.ends is None or data.lines is None or data.times is None:
        return data
    first = np.append(True, np.diff(data.lines) != 0)
    first[data.offsets[:-1]] = True
    parts = {name: getattr(data, name)[first] for name in ("codes", "times", "ends", "lines")}
    return replace(data, offsets=np.append(0, first.cumsum())[data.offsets], values=None, **parts)


def pause_lengths(data: Sequences) -> Floats:
    """From each spell's end to the next one's start; NaN for an open spell, or a subject's last."""
    if data.ends is None or data.times is None:
        return np.full(len(data.codes), np.nan)
    following = np.roll(data.times, -1).astype(float)
    following[data.offsets[1:] - 1] = np.nan
    touching = np.isclose(following, data.ends, rtol=1e-13, atol=0)
    return np.where(touching, 0, following - data.ends)


def is_open_ended(data: Sequences) -> bool:
    """Whether some subject's last row has no end, so that its watching may have gone on."""
    return data.ends is None or bool(np.isnan(data.ends[data.offsets[1:] - 1]).any())


def settle_pauses(data: Sequences, pauses: str | None) -> str:
    """How to read the pauses. Where most spells touch, an end means what it says."""
    if pauses is not None and pauses not in PAUSES:
        raise MarkovError(f'pauses must be "unwatched" or "held", not {quoted(pauses)}.')
    lengths = pause_lengths(data)
    if (lengths < 0).any():
        at = int((lengths < 0).argmax()) + 1
        spell = f"Spell {at + 1:,}" if data.lines is None else f"Line {data.lines[at]:,}"
        raise MarkovError(
            f"{spell} begins before the spell before it ends, and a subject has one state at a "
            "time. Correct it, or leave the column of ends unused, so that each spell lasts "
            "until the next begins."
        )
    if pauses is None and (count := int((lengths > 0).sum())) > (lengths == 0).sum():
        raise Undecided(
            f"A spell ends before the next begins, {counted(count, 'time')}. "
            "What happened in between?",
            [{"pauses": name} for name in PAUSES],
            PAUSES.values(),
        )
    return pauses or "unwatched"
