"""A long run of the trials: `python -m tests.trials DRAWS [FIRST_SEED]`. It exits with 1 if any errs.

A draw is one seeded puzzle that one method or one recogniser takes. The table has them by outcome.
"""

import sys
import traceback
from collections import Counter, defaultdict
from itertools import count
from random import Random

from tests.trials.families import case_of
from tests.trials.judging import METHODS, WORKERS, trial
from tests.trials.recognisers import RECOGNISERS, examine, near_misses

FAULT = "FAULT"


def _outcome(seed, function, *arguments):
    try:
        return function(*arguments)
    except Exception:
        print(f"seed {seed}: {traceback.format_exc()}", flush=True)
        return FAULT


def _draws(seed):
    """The name and the outcome of each draw that this seed gives."""
    random = Random(seed)
    for case in case_of(True, seed), case_of(False, seed):
        for method in METHODS:
            yield method.name, _outcome(seed, trial, method, case, random, random.choice(WORKERS))
    name = list(RECOGNISERS)[seed % len(RECOGNISERS)]
    accepted, misses = near_misses(RECOGNISERS[name], seed)
    for case in [accepted, *misses]:
        yield f"near misses of {name}", _outcome(seed, examine, RECOGNISERS[name], case, random)


def main(draws, first_seed=0):
    table = defaultdict(Counter)
    for seed in count(first_seed):
        for name, outcome in _draws(seed):
            if outcome:
                table[name][outcome] += 1
                draws -= 1
        if draws <= 0:
            break
    print(f"seeds {first_seed} to {seed}")
    for name, outcomes in sorted(table.items()):
        print(f"{name}: {', '.join(f'{times} {outcome}' for outcome, times in sorted(outcomes.items()))}")
    return int(any(outcomes[FAULT] for outcomes in table.values()))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
