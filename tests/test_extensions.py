from itertools import product

import numpy as np
import pandas as pd
import pytest

from lessons_lib import human, language, networks, studies
from lessons_lib.extensions import (
    Describer,
    attention,
    gpt2,
    motion,
    naming,
    nesting,
    prediction,
    prototypes,
)
from lessons_lib.networks import units
from lessons_lib.studies.attention import withheld_place
from lessons_lib.studies.motion import mirrored
from lessons_lib.studies.systematicity import withheld_facts


def test_a_describer_learns_and_is_saved_whole(tmp_path):
    said = [["a"], ["b", "a", "b"], []]
    Describer(3, "ab").train(np.eye(3), ["a", "b a b", ""], 100, progress=False).save(
        tmp_path / "d.npz"
    )
    assert Describer.load(tmp_path / "d.npz").say(np.eye(3)) == said


@pytest.mark.parametrize(
    ("patterns", "sequences", "cause"),
    [
        (np.eye(2), ["a", "b"], "3 numbers"),
        (np.eye(3), ["a"], "3 patterns"),
        (np.eye(3), "abc", "“c”"),
    ],
)
def test_a_describer_names_what_does_not_fit(patterns, sequences, cause):
    with pytest.raises(ValueError, match=cause):
        Describer(3, "ab").train(patterns, sequences)


@pytest.mark.parametrize(
    ("said", "kind"),
    [
        ("cat", "correct"),
        ("dog", "semantic"),
        ("rat", "mixed"),
        ("mat", "formal"),
        ("log", "unrelated"),
        ("gak", "nonword"),
    ],
)
def test_answers_to_a_cat_are_coded(said, kind):
    sounds = ("G", "AE", "K") if said == "gak" else language.pronounce(said)
    assert naming.code_error(language.pronounce("cat"), sounds, *naming.known()) == kind


def test_no_held_out_pair_is_a_taught_one_shifted():
    taught, test = (
        {prototypes.centre(image.reshape(9, 9)).tobytes() for image in part.images}
        for part in prototypes.split()
    )
    assert taught and test and not taught & test


def test_exemplars_are_filed_only_under_sentences_that_are_true_of_them():
    scenes = prototypes.split()[0].sample(300)
    stored = prototypes.exemplars(scenes, lambda image: image)
    rows = {image.tobytes(): row for row, image in enumerate(scenes.images.astype(np.uint8))}
    assert sum(map(len, stored.values())) == 4 * len(scenes)  # a fact has four wordings
    for said, examples in stored.items():
        heard = [rows[example.tobytes()] for example in examples]
        assert scenes.facts[heard, scenes.world.sentence_facts[said]].all()


def test_a_cost_for_ink_makes_the_glyphs_fainter():
    free, costly = (
        attention.Imaginer(ink_cost=cost).train(attention.PAIRS, 30, progress=False)
        for cost in (0, 50)
    )
    assert np.abs(costly.weights["glyph"]).sum() < np.abs(free.weights["glyph"]).sum() / 2


def test_lesson_20s_network_draws_well_with_its_gates_open_and_some_others_do_not():
    def needs_gates(seed):
        taught, _ = attention.split(withheld_facts(seed))
        model = attention.Imaginer(seed=seed).train(taught, progress=False)
        with_gates = model.score(taught)
        model.weights["gate bias"] += 100
        return model.score(taught) < with_gates - 0.1

    assert not needs_gates(0)
    assert any(needs_gates(seed) for seed in range(1, 30))


@pytest.mark.parametrize("seed", range(20))
def test_the_harder_split_never_shows_one_object_in_one_place(seed):
    def placings(sentences):
        pictures = attention.PAPER.pictures[sentences].reshape(-1, 7, 7)
        return {
            (name, top, left)
            for picture, (top, left) in product(pictures, attention.PLACES)
            for name, glyph in attention.PAPER.glyphs.items()
            if np.array_equal(picture[top : top + 3, left : left + 3], glyph)
        }

    taught, new = attention.split(withheld_place(seed))
    (unseen,) = placings(new) - placings(taught)
    assert len(new) == 12 and all(unseen in placings([sentence]) for sentence in new)


def test_a_fact_that_is_not_about_a_pair_cannot_be_withheld():
    with pytest.raises(ValueError, match="withheld fact"):
        attention.split([0])


def test_a_blank_image_cannot_be_centred():
    with pytest.raises(ValueError, match="blank"):
        prototypes.centre(np.zeros((9, 9)))


@pytest.mark.parametrize("events", [motion.steady_events, motion.varied_events])
def test_a_film_has_one_true_sentence(events):
    films = motion.shoot(motion.with_near_misses(events()), each=20)
    assert films.groupby("track").kind.nunique().max() == 1
    assert films.groupby(films.film.map(np.ndarray.tobytes)).sentence.nunique().max() == 1


def test_no_film_of_a_held_out_event_shares_its_track_with_a_taught_one():
    films = motion.shoot(motion.with_near_misses(motion.varied_events()), each=5)
    taught, test = motion.hold_out(films, "event", 0.25, seed=0)
    assert set(test.kind) == set(taught.kind) == set(films.kind)
    assert not set(test.track) & set(taught.track)


def test_aligning_removes_a_films_place_and_keeps_its_motion():
    columns = motion.tracks("pushes", 4)
    corner = motion.film("slash", "pipe", (1, 2), columns + 1)
    elsewhere = motion.film("slash", "pipe", (2, 3), columns + 5)
    assert np.array_equal(motion.aligned(elsewhere), corner)


def test_a_mirrored_film_is_one_that_the_world_could_show_with_its_true_sentence():
    films = motion.shoot(motion.steady_events()[-1:])
    true = dict(zip(map(bytes, films.film), films.sentence, strict=True))
    twins = mirrored(films)
    assert [true[bytes(film)] for film in twins.film] == list(twins.sentence)
    assert not any(map(np.array_equal, twins.film, films.film))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: motion.tracks("pulls", 4), "pulls"),
        (lambda: motion.shoot(motion.steady_events(), each=0), "each"),
        (lambda: motion.hold_out(pd.DataFrame(), "verb", 0.4, 0), "unit"),
        (lambda: motion.hold_out(pd.DataFrame(), "event", 40, 0), "share"),
    ],
)
def test_a_world_of_films_names_what_is_wrong(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.needs("gpt2", "reading")
def test_the_shipped_surprisals_are_those_of_gpt2():
    model = gpt2.GPT2()
    for row in human.load("reading").groupby("one_token").sample(3, random_state=0).itertuples():
        found = model.word_surprisals([*row.context.split(), row.word])[-1]
        assert found == pytest.approx(row.gpt2, abs=0.002)


@pytest.mark.needs("reading")
def test_our_surprisals_differ_from_the_published_only_for_several_tokens():
    table = human.load("reading")
    excess = table.published_gpt2 - table.gpt2
    assert len(table) == 1_726
    assert excess[table.one_token].abs().max() < 0.002
    assert excess[~table.one_token].min() > 2


def test_a_sentence_starts_as_one_did_in_training():
    network = networks.Elman.pretrained("novels")
    stream = ["<s>", "it", "was", "a", "fine", "day", "<s>"]
    in_running_text = networks.units.softmax(network.scores(network.states(stream)))[-1]
    assert np.abs(prediction.elman_bets(network, [])[0] - in_running_text).sum() < 0.4


def test_the_slopes_interval_covers_the_truth_when_a_sentences_words_are_alike():
    rng = np.random.default_rng(0)
    sentences = np.arange(800) // 8
    covered = 0
    for _ in range(200):
        x, noise = rng.normal(size=(2, 100))[:, sentences] + rng.normal(size=(2, 800))
        interval = prediction.slope_interval(x, 2 * x + noise, sentences)
        covered += interval.low < 2 < interval.high
    assert 180 <= covered <= 197


def test_only_feedback_favours_mixed_errors_while_sounds_are_intact():
    def mixed_share(feedback):
        shares = naming.shares(naming.two_step_names(0.15, 0, trials=20_000, feedback=feedback))
        return shares[2] / (shares[1] + shares[2])

    assert mixed_share(False) == pytest.approx(1 / 6, abs=0.03)
    assert mixed_share(True) > 0.2


def test_a_baseline_sees_a_persons_own_errors_only_if_its_name_says_so():
    seen = np.random.default_rng(0).dirichlet(np.ones(6), 5)
    changed = seen.copy()
    changed[0, 1:] = seen[0, :0:-1]
    before = naming.baselines(seen)
    after = naming.baselines(changed)
    assert [name for name in before if not np.allclose(before[name][0], after[name][0])] == [
        "own share of nonwords",
        "own first test",
    ]


def test_a_naming_fit_refuses_percentages_and_damage_out_of_range():
    grid = np.full((13, 13, 6), 1 / 6)
    with pytest.raises(ValueError, match="add up to 1"):
        naming.fit(grid, np.array([[50, 10, 10, 10, 10, 10]]))
    with pytest.raises(ValueError, match="from 0 to 1"):
        naming.shares_at(grid, 6, 0)


def test_a_nested_test_is_balanced_grammatical_and_held_out():
    taught, test = nesting.corpus("that", nesting.DIETS["always"])
    assert len(taught) < 4_000 and not {*map(tuple, taught)} & {*map(tuple, test)}
    kinds = nesting.KIND_OF[test]
    assert np.unique(kinds, axis=0, return_counts=True)[1].tolist() == [64] * 8
    assert np.array_equal(kinds[:, [4, 2, 0]] + nesting.VERB, kinds[:, 5:8])


@pytest.mark.parametrize("lost", nesting.PLACES)
def test_the_measures_find_the_verb_that_a_reader_is_made_to_lose(lost):
    kept = [place for verb, place in {"inner": 4, "middle": 2, "outer": 0}.items() if verb != lost]

    def bets(rows):
        expected = np.full(rows.shape, list(nesting.KINDS).index("full stop"))
        expected[:, 4:6] = nesting.KIND_OF[rows[:, kept]] + nesting.VERB
        return units.one_hot(expected, len(nesting.KINDS))

    found = nesting.measures(bets, nesting.corpus("that", nesting.DIETS["rare"])[1])
    assert found[f"no {lost} verb"] == 1 and found[lost] == 0.5 and found["complete"] == 0
    assert sum(found[f"no {verb} verb"] for verb in nesting.PLACES) == 1


@pytest.mark.parametrize(
    ("rule", "equal", "different"),
    [
        (lambda outer, middle, inner: (inner, outer), 1, 1),
        (lambda outer, middle, inner: (inner, inner), 1, 0),
        (lambda outer, middle, inner: (outer, outer), 1, 0),
        (lambda outer, middle, inner: (inner, 1 - inner), 0, 1),
        (lambda outer, middle, inner: (inner, middle), 0, 0.5),
        (lambda outer, middle, inner: (middle, outer), 0, 0.5),
    ],
)
def test_only_a_reader_that_loses_the_middle_verb_passes_both_tests(rule, equal, different):
    def predictions(rows):
        expected = np.full(rows.shape, list(nesting.KINDS).index("full stop"))
        verbs = rule(*nesting.KIND_OF[rows[:, [0, 2, 4]]].T)
        expected[:, 4:6] = np.transpose(verbs) + nesting.VERB
        return units.one_hot(expected, len(nesting.KINDS))

    _, test = nesting.corpus("that", nesting.DIETS["rare"])
    for which, score in {"equal numbers": equal, "different numbers": different}.items():
        found = nesting.endings(predictions, test, which)
        assert found["no middle verb"] == score and sum(found.values()) <= 1
    with pytest.raises(ValueError, match="equal numbers"):
        nesting.endings(predictions, test, "same")


def test_the_illusion_is_usual_only_with_one_gate_and_no_double_embeddings():
    table = studies.results("gates")

    def seeds_that_pass_both(name, how_often, steps):
        passed = True
        for which, endings in nesting.ENDINGS.items():
            group = f"{how_often}, {which}"
            found = {each: studies.values(table, name, each, group, steps) for each in endings}
            passed &= pd.DataFrame(found).idxmax(axis=1) == "no middle verb"
        return passed.sum()

    never = {"Elman": 2, "no gate": 2, "one gate": 13, "LSTM": 7, "transformer": 3}
    assert {name: seeds_that_pass_both(name, "never", 1_000) for name in never} == never
    checks = studies.settings("gates")["endings"]["checks"]
    assert max(seeds_that_pass_both("one gate", "rare", steps) for steps in checks) == 2


def test_the_transformer_cannot_peek():
    rows = nesting.numbered(["dog that cats see leaves .", "dog that cats near pig ."])
    first, second = nesting.Transformer().bets(rows)
    np.testing.assert_allclose(first[:3], second[:3], atol=1e-6)
    assert not np.allclose(first[3], second[3])
