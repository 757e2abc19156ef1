"""Every recogniser gets near misses."""

from collections import Counter
from random import Random

import pytest

from tests.drawing import seeds
from tests.trials.recognisers import RECOGNISERS, examine, near_misses


@pytest.mark.parametrize("name", RECOGNISERS)
def test_a_near_miss_keeps_its_own_answers(name):
    recogniser = RECOGNISERS[name]
    seen = Counter()
    for seed in seeds(50):
        random = Random(seed)
        accepted, misses = near_misses(recogniser, seed)
        for case in [accepted, *misses]:
            examine(recogniser, case, random)
        for miss in misses:
            seen["accepted" if recogniser.accepts(miss.problem) else "refused"] += 1
            seen["with other answers"] += miss.answers != accepted.answers
    assert seen["accepted"] >= 15 and seen["refused"] >= 3 and seen["with other answers"] >= 15, seen
