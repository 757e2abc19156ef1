"""Ways to make, change and judge certificates."""

import io
import json
import re
import zipfile
from dataclasses import replace
from functools import cache

from gridproof.models.cnf.recipe import choose_recipe, encode
from gridproof.models.puzzle import Puzzle
from gridproof.proving.refutations import as_refutation
from gridproof.proving.verifying import verify_file
from gridproof.solvers.backends.sat.findings import refute
from gridproof.verify.certificate import Certificate, pack, unpack
from gridproof.verify.checker.basics import Machine
from gridproof.verify.checker.claims import check_proof
from gridproof.verify.question import Ground, Question
from tests import oracle
from tests.support import asked, ground

WORDS = [
    ["optimal", "solved", "impossible", "unknown"],
    ["bound", "parity", "search", "refutation", "exhaustion", "table", "solver"],
    ["swap", "swap-any", "swap-king", "swap-torus", "shift", "shift-any"],
    ["rows", "columns"],
    ["rule", "given", "total"],
    ["cut", "distance", "length parity", "contradiction", "crowding", "trapped tile", "rotation", "parity"],
    ["waves@1", "histories@1", "layers@1", "tracks@1", "classes@1", "arrangement@1", "rules@1"],
]


def verdict(certificate):
    """What `verify` says of the certificate's file."""
    return verify_file(io.BytesIO(pack(certificate)))


def question_of(keys, board, limit=None, besides=()):
    claim = Certificate(puzzle=Puzzle(**keys).to_dict(), start=board, status="unknown")
    return Question(ground(keys, board), claim, limit, frozenset(besides))


def checked(question, proof):
    """The ground that a proof in the solvers' terms gives. Raises Rejected or NoEvidence if it gives none."""
    proof = replace(proof, witness=question.in_checkers_terms(proof.witness))
    return Ground(question, proof, check_proof(question.asked, proof, Machine()))


def opened(path):
    """The certificate, with the DRAT proof that the reader of format 2 passes over."""
    certificate = unpack(io.BytesIO(path.read_bytes()))
    drat = members(path.read_bytes()).get("proof.drat")
    return with_proof(certificate, drat=drat) if drat else certificate


def with_proof(certificate, **changes):
    first, *rest = certificate.proofs
    return replace(certificate, proofs=(replace(first, **changes), *rest))


def refuting(formula, recipe):
    return as_refutation(formula, recipe, refute(formula, asked()))


def refutation(problem, limit, max_moves=None):
    """The proof that no answer is within these limits."""
    recipe = choose_recipe(problem, limit)
    return refuting(encode(problem, limit, recipe, max_moves=max_moves).formula, recipe)


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return buffer.getvalue()


def _changed_texts(text):
    for words in WORDS:
        if text in words:
            yield from (word for word in words if word != text)
    for number in re.finditer(r"\d+", text):
        for step in 1, -1:
            yield f"{text[: number.start()]}{abs(int(number[0]) + step)}{text[number.end() :]}"
    if "==" in text:
        yield text.replace("==", "<=", 1)


def changes(value):
    """Every JSON value that differs from this one by a small change in one place."""
    yield from [0, 1, 2, True, []] if value is None else [None]
    if isinstance(value, int):
        yield from [value + 1, value - 1, -value, 0, 2 * value, value + 0.5, str(value)]
    elif isinstance(value, str):
        yield from _changed_texts(value)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from ({**value, key: changed} for changed in changes(item))
    elif isinstance(value, list):
        for at, item in enumerate(value):
            before, after = value[:at], value[at + 1 :]
            yield from [
                before + after,
                [*before, item, item, *after],
                [*before, *after[:1], item, *after[1:]],
            ]
            yield from ([*before, changed, *after] for changed in changes(item))


@cache
def _costs(puzzle_and_start):
    """Each fill with its cost, or the optimal final boards with theirs."""
    keys, start = json.loads(puzzle_and_start)
    if "moves" not in keys:
        return oracle.fills({"rules": [], **keys}, start)
    optimum, goals = oracle.nearest_goals(keys, start)
    return dict.fromkeys(goals, optimum)


def _is_census(result, keys):
    distances = oracle.distances(keys, result.start)
    if result.distances != oracle.layer_sizes(distances):
        return False
    hardest = distances.get(oracle.flat(result.board or []))
    return hardest == result.cost == (len(result.distances) - 1 if result.distances else None)


def is_true(result):
    """Whether brute force bears out all that a verified result says."""
    keys = {key: value for key, value in result.puzzle.items() if value is not None}
    if result.distances is not None:
        return _is_census(result, keys)
    costs = _costs(json.dumps([keys, result.start]))
    choose = max if "maximize" in keys else min
    best = choose((cost for cost in costs.values() if cost is not None), default=None)
    board = oracle.flat(result.board or [])
    if result.moves is None:
        is_answer = board in costs and costs[board] == result.cost
    else:
        is_answer = oracle.cost_of(keys, result.start, result.moves) == result.cost
    holds = {"impossible": not costs, "unknown": True, "solved": is_answer}
    holds["optimal"] = is_answer and best is not None and result.cost == best
    return (
        holds[result.status]
        and result.count in (None, len(costs))
        and (not result.unique or [cells for cells, cost in costs.items() if cost == best] == [board])
        and (result.lower_bound is None or best is None or best >= result.lower_bound)
    )
