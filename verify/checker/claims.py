"""What a certificate has to show. Only its puzzle and its start are trusted: they are what the rest is about.

Its answers are replayed. What is then left of any claim is one or two *questions*, such as "is there a plan
of at most four moves?", and it holds a proof that the answer to each is no.
"""

from typing import Any

from .basics import Machine, Rejected, Table, Unreadable, require
from .census import check_census
from .encoding import Formula
from .exhaustion import exhaust_fills, exhaust_moves
from .lrat import check_lrat
from .obstacles import check_obstacle
from .potentials import check_bound
from .puzzle import Fill, Moving, Question
from .search import search

MALFORMED = (LookupError, TypeError, ValueError, ArithmeticError, AttributeError, NameError, RecursionError)
# The reduction that each kind of step stands for. A proof must list just those that it uses.
REDUCTIONS = {"cut": "cuts@1", "distance": "distance@1", "arc": "arcs@1", "length parity": "parity@1"}
REDUCTIONS |= dict.fromkeys(["false rule", "contradiction", "crowding", "missing tile"], "counting@1")
REDUCTIONS |= dict.fromkeys(["trapped tile", "rotation", "parity"], "parity@1") | {"group": "group@1"}
REDUCTIONS |= {"patterns": "patterns@1", "total": "totals@1", "moves": "order@1"}
CLASSES = "classes@1"


def read_puzzle(keys: Table, rows: Any) -> Any:
    keys = {key: value for key, value in keys.items() if value not in (None, [], "")}
    try:
        return Moving(keys, rows) if "moves" in keys else Fill(keys, rows)
    except MALFORMED as error:
        raise Unreadable(f"its puzzle is malformed: {error!a:.100}") from None


def _answers(puzzle: Any, claim: Any) -> dict[Any, int | None]:
    """The different final boards of the claim's answers, each with its cost. The first is the main one."""
    if claim.status in ("impossible", "unknown"):
        require(claim.board is claim.moves is claim.cost is None and not claim.others, "it holds an answer")
        return {}
    costs: dict[Any, int | None] = {}
    for answer in [{"board": claim.board, "moves": claim.moves}, *claim.others]:
        board = puzzle.board_of(answer.get("board"))
        costs.setdefault(board, puzzle.replay(board, answer.get("moves")))
    cost = (least := next(iter(costs.values()))) and least * puzzle.sign
    require(claim.cost == cost, f"it states the cost {claim.cost}, but its answer costs {cost}")
    return costs


def _about_cost(puzzle: Any, claim: Any) -> list[Question]:
    cost, bound = claim.cost and claim.cost * puzzle.sign, claim.lower_bound
    require(bound is None or (puzzle.has_cost and puzzle.sign > 0), "it bounds a cost that the puzzle lacks")
    require(not claim.clash or (claim.status == "impossible" and not puzzle.has_moves), "it cannot clash")
    match claim.status, bound:
        case "impossible", None:
            return [Question(puzzle.only(claim.clash) if claim.clash else puzzle)]
        case "solved", None:
            return []
        case "optimal", _ if cost is not None and bound in (None, cost):
            return [Question(puzzle, cost - 1)]
        case "solved" | "unknown", int() if cost is None or cost >= bound:
            return [Question(puzzle, bound - 1)]
    raise Rejected("its status, its cost and its lower bound do not go together")


def questions(puzzle: Any, claim: Any) -> list[Question]:
    answers = _answers(puzzle, claim)
    about_cost = _about_cost(puzzle, claim)
    if claim.unique is None and claim.count is None:
        return about_cost
    require(claim.status != "unknown" and None in (claim.unique, claim.count), "it cannot have a count")
    claimed = 1 if claim.unique else claim.count
    require(len(answers) == claimed, f"it claims {claimed} different answers, and holds {len(answers)}")
    if claim.status == "impossible":
        return about_cost
    if not puzzle.has_moves and not (puzzle.has_cost and claim.unique):  # all fills count, whatever they cost
        return [Question(puzzle, None, frozenset(answers)), *about_cost]
    optimum = claim.cost * puzzle.sign
    require(claim.status == "optimal" and set(answers.values()) == {optimum}, "not all are optimal")
    is_alone = puzzle.has_moves and puzzle.only_board
    return about_cost if is_alone else [Question(puzzle, optimum, frozenset(answers)), *about_cost]


def reductions_of(witness: list[Table], merges: bool) -> list[str]:
    return [CLASSES] * merges + [*dict.fromkeys(filter(None, (REDUCTIONS.get(x["kind"]) for x in witness)))]


def _facts(question: Question, proof: Any, machine: Machine) -> Table:
    require(proof.evidence == "bound" or not question.puzzle.is_rational, "no search covers the rationals")
    if proof.recipe is not None and proof.evidence == "refutation":
        return machine.check_model(question, proof)
    used = reductions_of(proof.witness, CLASSES in proof.reductions)
    require(proof.reductions == used, "the reductions that it lists are not those of its witness")
    if CLASSES in proof.reductions:
        require(not question.besides, "it merges tiles, and counts the boards that they make")
        question = question._replace(puzzle=question.puzzle.merged)
    puzzle, limit, besides = question
    match proof.evidence:
        case "bound" | "parity" if limit is None and not besides and len(proof.witness) == 1:
            return check_obstacle(puzzle, proof.witness[0])
        case "bound" if limit is not None and puzzle.has_moves:
            return check_bound(puzzle, proof.witness, limit, machine)
        case "search" if limit is not None and puzzle.has_moves:
            return search(question, proof.witness, machine)
        case "exhaustion" if puzzle.has_moves:
            return exhaust_moves(question, machine)
        case "exhaustion":
            return exhaust_fills(question, proof.witness, machine)
        case "refutation":
            formula = Formula(question, proof.witness)
            require(proof.formula == formula.dimacs(), "its formula is not one that the puzzle gives")
            return check_lrat(formula.clauses, len(formula.names), proof.lrat or b"", machine)
    raise Rejected("it holds no evidence that can answer its question")


def check_proof(question: Question, proof: Any, machine: Machine) -> Table:
    """The facts that show that the answer is no. Raises Rejected if the proof does not."""
    try:
        return _facts(question, proof, machine)
    except MALFORMED as error:
        raise Rejected("its witness is malformed") from error


def open_questions(
    puzzle: Any, claim: Any, machine: Machine
) -> tuple[list[tuple[Question, Table]], list[Question]]:
    """Check the claim's answers, or its table. Gives what that has shown, and what is left to ask."""
    if claim.distances is None:
        return [], questions(puzzle, claim)
    kinds = [(proof.evidence, *proof.reductions) for proof in claim.proofs[:1] if puzzle.has_moves]
    require(kinds in ([("table",)], [("table", CLASSES)]), "a census needs moves, and its table")
    facts, asked = check_census(
        puzzle, puzzle.merged if claim.proofs[0].reductions else puzzle, claim, machine
    )
    return [(Question(puzzle), facts)], asked


def establish(puzzle: Any, claim: Any, machine: Machine) -> list[tuple[Question, Table]]:
    """Each question of the claim, with the facts that answer it. Raises Rejected unless the claim holds."""
    shown, asked = open_questions(puzzle, claim, machine)
    proofs = claim.proofs[len(shown) :]
    require(len(proofs) == len(asked), "it holds no evidence for what it claims, or more than it needs")
    return shown + [(each, check_proof(each, proof, machine)) for each, proof in zip(asked, proofs)]
