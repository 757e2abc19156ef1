"""Each argument that the reductions find has a witness that checks, and no witness proves what is false.

Certificates of format 1 depend on the first half, since they name an argument and hold no witness.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import pytest

from gridproof.models.reductions import arguments
from gridproof.proving.witnesses import bound_proof, obstacle_proof, search_witness
from gridproof.render import arguments as words
from gridproof.verify.certificate import Proof
from gridproof.verify.checker.basics import Disproved, Machine
from gridproof.verify.checker.claims import check_proof
from gridproof.verify.replay import Rejected
from tests import groups, oracle
from tests.drawing import fill_puzzle, linear_puzzle, move_puzzle, shift_puzzle
from tests.models.draws import draws
from tests.models.structured import (
    equal_sums_puzzle,
    equation_puzzle,
    layout_puzzle,
    line_sum_puzzle,
    stock_puzzle,
    target_puzzle,
)
from tests.support import empty, ground
from tests.verify.forging import checked, question_of

EQUAL_ROWS = "equal(sum(row) for row in rows)"
HOLE = {"guard": "a == 0", "shapes": ((2, 2), (2, 3))}
FAMILIES = [
    (move_puzzle, {}),
    (line_sum_puzzle, {}),
    (line_sum_puzzle, {"total": "sum({line}) % {own}"}),
    (line_sum_puzzle, {"total": "sum({line})"}),
    (equal_sums_puzzle, {"rule": EQUAL_ROWS, "kind": "swap"}),
    (target_puzzle, {}),
    (target_puzzle, HOLE),
    (target_puzzle, {"moves": "swap-king", "tiles": "repeated", "blanks": 2}),
    (target_puzzle, {"moves": "shift", "blanks": 1}),
    (target_puzzle, {"moves": "cycles"}),
    (target_puzzle, {"moves": "threes"}),
]
FILLS = [
    (fill_puzzle, {}),
    (equation_puzzle, {}),
    (equation_puzzle, {"ending": " % 4"}),
    (stock_puzzle, {}),
    (equal_sums_puzzle, {"rule": EQUAL_ROWS, "is_planted": False}),
    (equal_sums_puzzle, {"rule": "equal(sum(x * x for x in row) for row in rows)", "is_planted": False}),
]
OBSTACLES = "contradiction", "crowding", "missing tile", "trapped tile", "rotation", "parity", "group"
ALONE = [["cuts@1"], ["distance@1"], ["arcs@1"], ["distance@1", "parity@1"], ["parity@1"]]


def about(draw, limit=None, besides=()):
    return question_of(draw.keys, draw.board, limit, besides)


def each_draw(families, count=24):
    return [draw for generator, options in families for draw in draws(generator, count, **options)]


def test_every_bound_has_a_witness_that_gives_it():
    seen = Counter()
    for draw in each_draw([*FAMILIES, (shift_puzzle, {})]):
        for using in ALONE:
            released = arguments.lower_bound(draw.problem, using)
            _, proof = bound_proof(draw.problem, using)
            assert proof.reductions == list(released.reductions) or not released.reductions, draw
            found = checked(about(draw, released.cost - 1), proof)
            assert len(words.bound(found)) == 1 + sum(
                step["kind"] != "length parity" for step in proof.witness
            )
            seen.update(step["kind"] for step in proof.witness)
            seen.update(premise[1] for step in proof.witness for premise in step.get("premises", []))
    assert min(seen[kind] for kind in ("cut", "total", "distance", "arc", "length parity")) >= 10, seen


def test_no_witness_of_this_or_another_puzzle_passes_the_optimum():
    some = [draw for draw in each_draw(FAMILIES) if draw.optimum is not None]
    near = 0
    for draw, other in pairwise(some):
        for source in draw, other:
            _, proof = bound_proof(source.problem)
            proof = replace(proof, witness=about(source).in_checkers_terms(proof.witness))
            with pytest.raises(Rejected):
                check_proof(about(draw, draw.optimum).asked, proof, Machine())
            with suppress(Rejected):
                check_proof(about(draw, draw.optimum - 1).asked, proof, Machine())
                near += bool(proof.witness)
    assert near >= 50


def test_every_obstacle_has_a_witness_that_fits_no_puzzle_with_an_answer():
    seen = Counter()
    for generator, options in [
        *FAMILIES,
        *FILLS,
        (layout_puzzle, {"tiles": "two zeros"}),
        (groups.drawn, {}),
    ]:
        some = draws(generator, 24, **options)
        is_fill = "values" in some[0].keys
        solvable = [draw for draw in some if (draw.finished_boards if is_fill else draw.optimum is not None)]
        for draw in some:
            for proof in filter(None, [obstacle_proof(draw.problem, kind) for kind in ("bound", "parity")]):
                found = checked(about(draw), proof)
                assert words.obstacle(found)
                seen[proof.witness[0]["kind"]] += 1
                for other in solvable:
                    with pytest.raises(Rejected):
                        check_proof(about(other).asked, found.proof, Machine())
    assert min(seen[kind] for kind in OBSTACLES) >= 2, seen


def test_the_witness_of_a_twisted_cube_has_the_published_order():
    tiles = range(1, 49)
    twisted = oracle.replay(groups.row_puzzle([[(1, 9, 35)]], tiles), [list(tiles)], ["A"])
    question = question_of(groups.row_puzzle(groups.RUBIK, tiles), [list(twisted)])
    facts = checked(question, obstacle_proof(question.problem, "parity")).facts
    assert facts["size"] == 43_252_003_274_489_856_000


def test_a_search_by_equations_misses_no_fill():
    with_equations = 0
    for draw in each_draw([*FILLS, (linear_puzzle, {})], 12):
        fills = frozenset(draw.finished_boards)
        proof = Proof(evidence="exhaustion", witness=search_witness(draw.problem))
        checked(about(draw, None, fills), proof)
        for fill in sorted(fills)[:3]:
            with pytest.raises(Disproved):
                checked(about(draw, None, fills - {fill}), proof)
        with_equations += bool(fills) and len(proof.witness) > 1
    assert with_equations >= 12


def test_a_magic_square_of_order_4_has_seven_free_cells():
    """Its sums leave eight, and the total of the tiles fixes one more."""
    _, *equations = search_witness(ground("magic", empty(4)))
    assert len(equations) == 16 - 7
