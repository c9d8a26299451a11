"""One shape for every model that learns."""

from functools import cache

import numpy as np
import pytest

from lessons_lib import common, extensions, language, networks, situated, som, speech, stimuli
from lessons_lib.extensions import attention, nesting, speaking
from lessons_lib.networks import Elman, Model, automatic, cells, optimisers, units

RNG = np.random.default_rng(0)
SENTENCES = language.training_sentences(n=8)
PATTERNS, SPACE = RNG.random((500, 6)), language.tabletop()
WORDS = [" ".join(RNG.choice(["a", "b"], 3)) for _ in PATTERNS]
TARGETS = SPACE.vectors(SPACE.sentences(500))
SCENES = situated.all_scenes().sample(40)
SMALL = som.Parameters(6, 6), som.Parameters(7, 7, r=2)
NESTED = nesting.numbered(["dog leaves .", "cats that dog sees leave ."])
AGAIN = {"during": (0, 1)}


def leaky(net, x, h):
    return 0.5 * h + 0.5 * units.logistic(net("hidden", x, h))


class Own(Model):
    def __init__(self, inputs, seed=0):
        super().__init__(seed)
        self.weights = {"W": units.random_weights((inputs, 2), np.random.default_rng(seed))}

    def loss(self, w, x, y):
        return automatic.cross_entropy(x @ w["W"], y)


@cache
def sounds():
    return [speech.say("grab the peg")]


def case(name, make, *examples, marks=(), **options):
    """`examples` end with the amount of training."""

    def train(model, times=1, **more):
        given = [each() if callable(each) else each for each in examples]
        if isinstance(model, Own | nesting.Predictor):
            return model.train(*given[:-1], steps=times * given[-1], progress=False, **more)
        return model.train(*given[:-1], times * given[-1], progress=False, **options, **more)

    return pytest.param(make, train, id=name, marks=marks)


def recogniser(seed):
    return som.Recognizer(som.Listener(0, None, *SMALL), seed=seed, hidden=5, kind="softmax")


# These have rates that are shares of one run, so two runs are not one long one.
SCHEDULED = [
    case("Map", lambda s: som.Map(6, SMALL[0], s), PATTERNS.reshape(-1, 2, 6), 2, **AGAIN),
    case("Listener", lambda s: som.Listener(s, None, *SMALL), SENTENCES, 3, **AGAIN),
    case("paper", lambda s: situated.Network("paper", s), SCENES, 1),
    case("classroom", lambda s: situated.Network("classroom", s), SCENES, 3),
    case("readable", lambda s: situated.Network("classroom", s), SCENES, 3, compiled=False),
    case("LSTM", lambda s: situated.Network("classroom", s, cell=cells.LSTM), SCENES, 3),
]
STEADY = [
    case("RPROP", lambda s: som.Reader(6, SPACE, s, 5), PATTERNS, TARGETS, 3),
    case("softmax", lambda s: som.Reader(6, SPACE, s, 5, "softmax"), PATTERNS, TARGETS, 1),
    case("Recognizer", recogniser, SENTENCES, 3),
    case("Elman", lambda s: Elman(stimuli.LETTERS, 5, s), stimuli.syllables(30), 3),
    case("GRU", lambda s: Elman(stimuli.LETTERS, 5, s, cells.GRU), stimuli.syllables(30), 3),
    case("Describer", lambda s: extensions.Describer(6, "ab", s, 8, 8), PATTERNS, WORDS, 3),
    case(
        "Speaker", lambda s: speaking.Speaker(6, {"a": ["AH"], "b": ["B"]}, s), PATTERNS, WORDS, 3
    ),
    case("Brain", lambda s: extensions.brain.Brain(recogniser(0), s), 3),
    case("Imaginer", lambda s: attention.Imaginer(seed=s), attention.PAIRS[::9], 3),
    case("Predictor", lambda s: nesting.Predictor(cells.GRU, 4, s), NESTED, 3),
    case("Transformer", lambda s: nesting.Transformer(4, s), NESTED, 3),
    case("Ear", speech.Ear, sounds, 3, marks=pytest.mark.needs("praat")),
    case("Own", lambda s: Own(6, s), PATTERNS, np.eye(2)[RNG.integers(2, size=500)], 3),
]
every_model = pytest.mark.parametrize(("make", "train"), SCHEDULED + STEADY)


def numbers(model):
    own = [weights.ravel() for weights in model.weights.values()]
    return np.concatenate([*own, *map(numbers, model.parts().values())])


def test_no_model_is_left_out():
    def family(kind):
        return {kind}.union(*map(family, kind.__subclasses__()))

    ours = {kind for kind in family(networks.BaseModel) if kind.KIND}
    assert ours <= {type(each.values[0](0)) for each in SCHEDULED + STEADY}


@every_model
def test_the_seed_decides_and_training_is_counted_and_watched(make, train):
    shares, model = [], make(1)
    assert model.seed == 1 and model.steps == 0
    assert train(model, watch=shares.append) is model and model.steps > 0
    assert len(shares) > 1 and shares == sorted(set(shares)) and shares[-1] == 1
    assert np.array_equal(numbers(model), numbers(train(make(1))))
    assert not np.array_equal(numbers(model), numbers(train(make(2))))
    assert not np.array_equal(numbers(model), numbers(make(1)))


@every_model
def test_a_loaded_model_goes_on_as_if_it_had_never_been_saved(make, train, tmp_path):
    original = train(make(1))
    original.save(tmp_path / "model.npz")
    loaded = type(original).load(tmp_path / "model.npz")
    assert (loaded.seed, loaded.steps) == (1, original.steps)
    assert np.array_equal(numbers(train(loaded)), numbers(train(original)))


@pytest.mark.parametrize(("make", "train"), STEADY)
def test_two_calls_are_one_long_one(make, train):
    assert np.array_equal(numbers(train(train(make(1)))), numbers(train(make(1), times=2)))


@every_model
def test_an_interrupt_leaves_the_model_within_reach(make, train):
    def interrupt(share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt, match="interrupted after"):
        train(model := make(1), watch=interrupt)
    assert common.interrupted_model() is model and model.steps > 0


@every_model
def test_weights_that_could_not_be_loaded_are_not_saved(make, train, tmp_path):
    part = model = make(1)
    while not part.weights:
        part = next(iter(part.parts().values()))
    next(iter(part.weights.values())).flat[0] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        model.save(tmp_path / "model.npz")
    assert not list(tmp_path.iterdir())


def test_tuples_can_be_symbols_and_a_cell_of_ones_own_is_named_to_load_it(tmp_path):
    model = Elman({("a", 1): [1, 0], ("b", 2): [0, 1]}, 3, cell=leaky)
    model.save(path := tmp_path / "model.npz")
    with pytest.raises(ValueError, match="cell=leaky"):
        Elman.load(path)
    stream = [("a", 1), ("b", 2), ("a", 1)]
    assert np.array_equal(Elman.load(path, leaky).surprisals(stream), model.surprisals(stream))


def test_automatic_gradients_are_those_by_hand_for_elman():
    hand, auto = Elman(stimuli.LETTERS, 5), Elman(stimuli.LETTERS, 5, cell=cells.Simple)
    window, context = RNG.integers(6, size=(7, 3)), np.full((3, 5), 0.5, np.float32)
    (expected, end), (found, ends) = (
        hand.gradients(window, context),
        auto.gradients(window, [context]),
    )
    np.testing.assert_allclose(optimisers.flatten(found), optimisers.flatten(expected), atol=1e-5)
    np.testing.assert_allclose(ends[0], end, atol=1e-6)


@pytest.mark.parametrize(("recipe", "cell"), [("paper", cells.Simple), ("wide", cells.Rectified)])
def test_automatic_gradients_are_those_by_hand_for_the_situated_network(recipe, cell):
    hand, auto = situated.Network(recipe), situated.Network(recipe, cell=cell)
    renamed = {"remember": "hidden U", "integration bias": "hidden b"}
    auto.weights = {renamed.get(name, name): w for name, w in hand.weights.items()}
    auto.weights["hidden W"] = np.eye(hand.recipe.integration, dtype=np.float32)
    batch = SCENES.images, SCENES.draw_sentences(RNG), "complete"
    found = auto.gradients(*batch)
    for name, expected in hand.gradients(*batch).items():
        np.testing.assert_allclose(found[renamed.get(name, name)], expected, atol=1e-4)
    assert auto.describe_all(SCENES.images) == hand.describe_all(SCENES.images)


@pytest.mark.parametrize("cell", [*cells.CELLS.values(), leaky])
def test_each_cells_gradients_match_nudges(cell):
    model = extensions.Describer(3, "ab", encoder=5, integration=4, cell=cell)
    w = {name: RNG.normal(0, 0.5, each.shape) for name, each in model.weights.items()}
    batch = np.eye(3), np.array([[0, 2, -1], [1, 0, 2], [2, -1, -1]])
    for name, gradient in automatic.gradients(model.loss, w, *batch).items():
        nudge = 1e-6 * RNG.normal(size=gradient.shape)
        up, down = (model.loss(w | {name: w[name] + way * nudge}, *batch) for way in (1, -1))
        assert up - down == pytest.approx(2 * np.sum(gradient * nudge), 1e-3, 1e-11), name


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Elman(stimuli.LETTERS, cell="GRU"), "A cell is a function"),
        (lambda: Elman(stimuli.LETTERS, cell=lambda net, x, h, c: h), "takes 2 state"),
        (lambda: Own(6).train(PATTERNS, np.eye(2)), r"\[500, 2\] rows"),
        (lambda: Own(1).train([[1], [np.nan]], np.eye(2)), "Argument 1 .* missing values"),
        (lambda: Own(1).train([[1]], ["yes"]), "Argument 2 .* numbers"),
        (networks.Model.pretrained, "No trained Model"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_a_speakers_two_stages_can_be_run_one_at_a_time():
    speaker = speaking.Speaker(2, {"no": ("N", "OW"), "go": ("G", "OW")})
    speaker.train(np.eye(2), ["go", "no"], 50, progress=False)
    assert speaker.find_words([1, 0]) == ["go"]
    assert speaker.find_sounds([1, 0]) == ["N", "OW"]
