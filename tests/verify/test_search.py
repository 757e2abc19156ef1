"""The checker's search, against brute force: it rules out what is cheaper than the optimum, and no more."""

from collections import Counter
from random import Random

import pytest
from pysat.solvers import Solver

import gridproof
from gridproof.models.structure.costs import least_cost
from gridproof.proving import evidence, jobs
from gridproof.verify import machine
from gridproof.verify.certificate import Proof
from gridproof.verify.checker import search, tree
from gridproof.verify.checker.basics import Disproved, Machine, Rejected, TooLarge
from gridproof.verify.checker.claims import check_proof, reductions_of
from gridproof.verify.checker.encoding import Formula
from gridproof.verify.checker.potentials import Jobs
from gridproof.verify.machine import FullMachine
from tests import oracle
from tests.drawing import SLIDING, fold, seeds
from tests.models.structured import line_sum_puzzle
from tests.support import RANDOM_SHIFT, ground
from tests.trials.families import case_of
from tests.verify.forging import changes, question_of

BUDGET = {"kind": "budget", "steps": 30_000}


def solvable_cases(count):
    for seed in seeds(count):
        case = case_of(False, seed)
        is_solvable = case.problem and not case.is_large and case.answers
        if is_solvable and case.optimum <= 8 * least_cost(case.problem):
            yield case


def searched(question, witness, merges=False, runner=None):
    witness = [*witness, BUDGET]
    proof = Proof(evidence="search", witness=witness, reductions=reductions_of(witness, merges))
    return check_proof(question.asked, proof, runner or Machine())["steps"]


def witnesses(question):
    stages = jobs.stages(question.problem, frozenset())
    return [
        question.in_checkers_terms(list(filter(question.can_follow, stage.witness)))
        for stage, _ in zip(stages, range(2))
    ]


@pytest.fixture(autouse=True)
def small_tables(monkeypatch):
    monkeypatch.setattr(jobs, "_TABLE_SIZES", (250,))


def test_it_finds_the_optimum_and_nothing_cheaper():
    seen = Counter()
    for case in solvable_cases(400):
        below, at = (question_of(case.keys, case.board, case.optimum - less) for less in (1, 0))
        for merges, witness in enumerate(witnesses(at)):
            try:
                seen["searched"] += searched(below, witness, not merges) > 0
                with pytest.raises(Disproved):
                    searched(at, witness, not merges)
            except TooLarge:
                continue
            seen.update({step["kind"] for step in witness} | case.keys.keys())
    kinds = "searched", "cut", "distance", "arc", "patterns", "length parity", "guard", "move_cost", "always"
    assert min(seen[kind] for kind in kinds) >= 15, seen


def test_it_finds_each_final_board():
    several = 0
    for case in solvable_cases(400):
        _, goals = oracle.nearest_goals(case.keys, case.board)
        if "holes" in case.keys or len(goals) < 2:
            continue
        [witness, *_] = witnesses(question_of(case.keys, case.board, case.optimum))
        try:
            searched(question_of(case.keys, case.board, case.optimum, goals), witness)
        except TooLarge:
            continue
        for goal in sorted(goals)[:4]:
            with pytest.raises(Disproved):
                searched(question_of(case.keys, case.board, case.optimum, goals - {goal}), witness)
        several += 1
    assert several >= 12


def any_patterns(size, random):
    pieces = random.sample(range(size), min(size, 4))
    cut = random.randint(0, 3)
    fees = [random.choice([0, 1, 1, 2, 5]) for _ in range(size)]
    return {
        "kind": "patterns",
        "pieces": [pieces[:cut], pieces[cut:][:3]],
        "fees": fees,
        "cap": random.randint(1, 9),
    }


def test_no_choice_of_patterns_passes_the_optimum():
    positive = 0
    for seed, case in enumerate(solvable_cases(400)):
        reading, random = question_of(case.keys, case.board, 0).reading, Random(seed)
        found = Jobs(reading, [any_patterns(reading.size, random) for _ in range(3)], Machine())
        assert all(found.cost(job) <= case.optimum for job in found.each), case
        positive += any(2 * found.cost(job) >= case.optimum > 0 for job in found.each)
    assert positive >= 50


def sansu(seed):
    random = Random(seed)
    height, width, modulus = random.choice([(3, 3, 3), (2, 4, 3), (2, 4, 4), (3, 3, 4), (2, 3, 5)])
    tiles = [random.randrange(modulus) for _ in range(height * width)]
    goal = fold(random.sample(tiles, len(tiles)), width)
    sums = {"rows": map(sum, goal), "cols": map(sum, zip(*goal))}
    rules = [
        f"sum({name}[{k}]) % {modulus} == {x % modulus}" for name in sums for k, x in enumerate(sums[name])
    ]
    extra = random.choice(
        [{}, {}, {"move_cost": "2"}, {"guard": "a + b != 3"}, {"move_cost": "1 + a * b % 2"}]
    )
    return {"moves": "swap", "rules": rules, **extra}, fold(tiles, width)


def test_mending_drops_nodes_and_no_plan(monkeypatch):
    outcomes = Counter()
    may_mend_all = tree._may_mend_all

    def counted(*arguments):
        outcomes[may := may_mend_all(*arguments)] += 1
        return may

    monkeypatch.setattr(tree, "_may_mend_all", counted)
    for keys, board in [*map(sansu, seeds(150)), *map(line_sum_puzzle, seeds(30))]:
        optimum, goals = oracle.nearest_goals(keys, board)
        for goal in sorted(goals)[:3]:
            question = question_of(keys, board, optimum, goals - {goal})
            with pytest.raises(Disproved):
                searched(question, witnesses(question)[0])
    assert min(outcomes[True], outcomes[False]) >= 50, outcomes


@pytest.mark.parametrize("cores", [1, 2, 5])
def test_machine_code_on_any_cores_takes_the_same_steps(cores, monkeypatch):
    monkeypatch.setattr(machine, "_MOST_INTERPRETED", -1)
    total = 0
    for keys, board in [
        *map(sansu, range(12)),
        (SLIDING, [[5, 4, 0], [3, 2, 1]]),
        (SLIDING, [[3, 4, 5], [0, 1, 2]]),
    ]:
        optimum, _ = oracle.nearest_goals(keys, board)
        if optimum is None:
            continue
        below, at = question_of(keys, board, optimum - 1), question_of(keys, board, optimum)
        full = FullMachine(at.whole, at.claim, cores=cores)
        for witness in witnesses(at):
            total += (steps := searched(below, witness))
            assert searched(below, witness, runner=full) == steps
            with pytest.raises(Disproved):
                searched(at, witness, runner=full)
    assert total >= 100


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("keys, board", [sansu(4), (SLIDING | {"move_cost": "a + b"}, [[1, 3], [2, 0]])])
def test_no_change_of_a_witness_hides_a_plan(keys, board, compiled, monkeypatch):
    """Machine code checks no index, so a witness that slipped through could crash it."""
    monkeypatch.setattr(machine, "_MOST_INTERPRETED", -1 if compiled else 10**12)
    question = question_of(keys, board, oracle.nearest_goals(keys, board)[0])
    outcomes = Counter()
    for witness in changes(witnesses(question)[-1]):
        if witness is not None and all(isinstance(step, dict) and step["kind"] for step in witness):
            with pytest.raises(Rejected) as raised:
                searched(question, witness, runner=FullMachine(question.whole, question.claim))
            outcomes[raised.type] += 1
    assert min(outcomes[Disproved], outcomes[Rejected]) >= 20, outcomes


def test_the_order_of_shifts_keeps_one_of_each_pair_that_is_alike():
    reading = question_of({"moves": "shift", "target": "sorted"}, fold(range(16), 4), 0).reading
    names = [move.name for move in reading.moves]
    _, follows = search.move_order(reading)
    after = {name: {names[move] for move in moves} for name, moves in zip(names, follows)}
    assert after["R1"] == {"R1", *(name for name in names if name[0] in "UD")}
    assert after["L1"] == after["R1"] - {"R1"}  # L1 L1 is R1 R1


def test_the_checkers_formula_has_a_model_just_if_there_is_an_answer():
    seen = Counter()
    for is_fill, seed in ((is_fill, seed) for is_fill in (True, False) for seed in seeds(260)):
        case = case_of(is_fill, seed)
        if not case.problem or case.is_large or (not is_fill and (case.optimum or 9) > 5):
            continue
        limits = [None] if case.optimum is None else [case.optimum - 1, case.optimum]
        for limit in limits:
            witness = [] if is_fill or seed % 3 == 0 else [{"kind": "moves"}]
            try:
                formula = Formula(question_of(case.keys, case.board, limit).asked, witness)
            except TooLarge:
                break
            with Solver(bootstrap_with=formula.clauses) as solver:
                has_model = solver.solve()
            assert has_model == (bool(case.answers) and limit == case.optimum), case
            seen[is_fill, has_model] += 1
    assert len(seen) == 4 and min(seen.values()) >= 25, seen


def test_a_15_puzzle_is_certified_at_its_published_length(tmp_path, monkeypatch):
    """Korf's board 79."""
    monkeypatch.undo()
    board = [[0, 1, 9, 7], [11, 13, 5, 3], [14, 12, 4, 2], [8, 6, 10, 15]]
    gridproof.prove(gridproof.Puzzle(**SLIDING), board, output=tmp_path / "c.zip")
    result = gridproof.verify(tmp_path / "c.zip", explain=True)
    assert (result.verified, result.cost, result.evidence, result.standalone) == (True, 42, "search", True)
    assert "tables for a few tiles at a time" in " ".join(result.explanation)


def test_when_time_runs_out_it_names_a_bound_that_it_can_certify(tmp_path):
    result = gridproof.prove("shiftit", RANDOM_SHIFT, output=tmp_path / "c.zip", time_limit=0.5)
    assert result.status == "unknown" and f"--at-least {result.lower_bound} " in result.reason
    assert result.lower_bound < result.cost
    assert gridproof.prove(
        "shiftit", RANDOM_SHIFT, output=tmp_path / "c.zip", at_least=result.lower_bound
    ).certificate


def test_a_long_search_first_certifies_the_lower_costs(monkeypatch):
    from gridproof.models.findings import Bound
    from gridproof.solvers.schedule.meter import Meter
    from tests.support import asked

    monkeypatch.setattr(evidence, "_BRIEF_STEPS", 0)
    board = (
        [[5, 4, 0], [3, 2, 1]]
        if oracle.nearest_goals(SLIDING, [[5, 4, 0], [3, 2, 1]])[0]
        else [[4, 5, 0], [3, 2, 1]]
    )
    optimum, _ = oracle.nearest_goals(SLIDING, board)
    monkeypatch.setattr(jobs, "_TABLE_SIZES", ())
    *bounds, found, _ = evidence.SEARCH.solve(question_of(SLIDING, board, optimum - 1), asked(), Meter())
    assert bounds and all(isinstance(each, Bound) and each.cost <= optimum for each in bounds)
    assert found.outcome[0].evidence == "search" and ground(SLIDING, board)
