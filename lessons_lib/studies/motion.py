"""What must a world hold, for a network to learn "pushes" from its films?"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from lessons_lib.common import Array
from lessons_lib.extensions import Describer, motion
from lessons_lib.situated import OBJECTS
from lessons_lib.studies.runner import Part, Trial


def trial(seed: int, steps: int, each: int) -> Trial:
    """Hold out the first world's films, and its tracks. Then test four worlds on new events."""
    result = Trial()

    def record(name: str, test: pd.DataFrame, probes: pd.DataFrame, taught: pd.DataFrame) -> None:
        films = pd.concat([test, probes], ignore_index=True)
        model = Describer(280, [*OBJECTS, *motion.VERBS], seed, encoder=128)
        model.train(np.stack(taught.film), taught.sentence, steps, progress=False)
        films["said"] = [" ".join(words) for words in model.say(np.stack(films.film))]
        _score(result, name, films, len(test))

    first = motion.shoot(motion.steady_events())
    twins = motion.shoot(motion.with_near_misses(motion.steady_events()))
    for unit in ("number", "track"):
        taught, test = motion.hold_out(first, unit, 0.4, seed)
        record(f"first by {unit}", test, twins[twins.kind == "no effect"], taught)

    taught, test, spoiled = _improved_world(seed, each)
    record("neither", test, spoiled, first)
    record("near misses", test, spoiled, twins)
    record("variety", test, spoiled, taught[~taught.kind.isin(["no effect", "no contact"])])
    record("both", test, spoiled, taught)
    return result


def baselines(seed: int, each: int) -> Trial:
    """Copy the sentence of the training film that shares most ink, with more and more help."""
    taught, test, spoiled = _improved_world(seed, each)
    films = pd.concat([test, spoiled], ignore_index=True)
    result = Trial()

    def record(name: str, memory: pd.DataFrame, prepare: Callable[[Array], Array]) -> None:
        known = np.array([prepare(film).ravel() for film in memory.film], np.float32)
        new = np.array([prepare(film).ravel() for film in films.film], np.float32)
        nearest = np.argmax(new @ known.T, axis=1)
        films["said"] = list(memory.sentence.iloc[nearest])
        _score(result, name, films, len(test))

    record("nearest film", taught, np.asarray)
    record("nearest aligned film", taught, motion.aligned)
    record("with mirror images", pd.concat([taught, mirrored(taught)]), motion.aligned)
    return result


def mirrored(films: pd.DataFrame) -> pd.DataFrame:
    """Each film as seen in a mirror, and its sentence. A mirror turns a slash into a backslash."""
    twins = {"slash": "backslash", "backslash": "slash"}
    sentences = [
        " ".join(twins.get(word, word) for word in each.split()) for each in films.sentence
    ]
    return pd.DataFrame({"film": [film[:, :, ::-1] for film in films.film], "sentence": sentences})


def _improved_world(seed: int, each: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Training films, test films of other events, and the delays and bounces."""
    films = motion.shoot(motion.with_near_misses(motion.varied_events()), each)
    rest, _ = motion.hold_out(films, "event", 0.2, seed=100)  # those are kept for pilots
    taught, test = motion.hold_out(rest, "event", 0.25, seed)
    return taught, test, motion.shoot(motion.spoiled(motion.varied_events()), each)


def _score(result: Trial, name: str, films: pd.DataFrame, tested: int) -> None:
    """Record the accuracy on the first `tested` films, and how often each kind is called a push."""
    result.add(name, {"held_out": (films.said == films.sentence).head(tested).mean()})
    for kind, share in films.said.str.contains("pushes").groupby(films.kind).mean().items():
        result.add(name, {"pushes": share}, kind)


PARTS = {
    "motion": Part(trial, 20, {"steps": 1_500, "each": 40}, {"steps": 50, "each": 2}),
    "baselines": Part(baselines, 20, {"each": 40}, {"each": 2}),
}
