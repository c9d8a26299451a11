"""The checker against a corpus of answers. `pytest -s` shows what each stage of it adds."""

import tomllib
from collections import Counter
from pathlib import Path

import pytest

from lessons_kit.checking.diagnose import diagnose
from lessons_kit.checking.judge import judge
from lessons_kit.checking.running import attempt, quietly
from lessons_lib.exercises import EXERCISES

CORPUS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))["answer"]


@pytest.mark.parametrize("name", EXERCISES)
def test_every_verdict_is_the_right_one(name):
    answers = [answer for answer in CORPUS if answer["exercise"] == name]
    assert {answer["right"] for answer in answers} == {True, False}
    for answer in answers:
        verdict = judge(EXERCISES[name], EXERCISES[name].written(answer["source"]), explain=False)
        assert verdict.status == ("right" if answer["right"] else "wrong"), answer["note"]


def test_every_stage_helps_far_more_often_than_it_misleads():
    tally, unjudged = {}, []
    for answer in (answer for answer in CORPUS if "advice" in answer):
        exercise = EXERCISES[answer["exercise"]]
        function = exercise.written(answer["source"])
        with quietly():
            results = [attempt(exercise, function, case) for case in exercise.cases]
            found = diagnose(exercise, function, results)
        for stage, sentence in found.items():
            label, judged = answer["advice"].get(stage, ("", ""))
            tally.setdefault(stage, Counter())[label if sentence == judged else "unjudged"] += 1
            if sentence != judged:
                unjudged.append((answer["note"], sentence))
    print(*tally.items(), sep="\n")
    assert len(unjudged) <= 5, f"Judge these, and add them to answers.toml: {unjudged}"
    for stage, counts in tally.items():
        assert counts["helps"] > 3 * counts["misleads"], stage
    wrong = sum(not answer["right"] for answer in CORPUS)
    assert sum(counts["helps"] for counts in tally.values()) > 0.65 * wrong


def test_a_crash_is_told_in_a_whole_sentence_and_traced_to_its_slip():
    def by_what_was_said(true, said):
        results = {}
        for right, given in zip(true, said, strict=True):
            results.setdefault(given.split()[1], []).append(given == right)
        return {verb: sum(each) / len(each) for verb, each in results.items()}

    verdict = judge(EXERCISES["score_by_verb"], by_what_was_said)
    assert verdict.advice.startswith("Take the verb from the true sentence.")
    verdict = judge(EXERCISES["score_by_verb"], lambda true, said: [][0])
    assert verdict.message.endswith("list index out of range.")
