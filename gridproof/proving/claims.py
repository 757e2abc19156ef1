"""Find the answers that a claim is about, and state the claim as a certificate that has no evidence yet."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

from gridproof.counting.census import census_of, merged_for_census
from gridproof.counting.tally import surely_exceeds
from gridproof.io.instances import Instance
from gridproof.models import reductions
from gridproof.models.errors import InputError, Unsupported
from gridproof.models.findings import Fill, Plan
from gridproof.models.permutations import count_orderings
from gridproof.models.problem import FillProblem, Problem
from gridproof.models.reductions import classes
from gridproof.solvers.census.layers import goals_of
from gridproof.solvers.moves.exact.board_graph import fewest_reached
from gridproof.solvers.request import AUTO
from gridproof.solvers.schedule.registry import DIRECT
from gridproof.solving.answers import Answers
from gridproof.solving.search import Search, Unfinished
from gridproof.solving.ties import with_uniqueness
from gridproof.solving.why_not import find_clash
from gridproof.verify.certificate import Certificate, Proof
from gridproof.verify.checker.census import MOST_CODED, MOST_KEPT, has_codes
from gridproof.verify.ledger import Answer, Ledger, replayed
from gridproof.verify.question import clash_in_checkers_terms, reading_of
from gridproof.verify.results import Certified, Evidence, Result

MOST_COUNTED = 100_000
MOST_CELLS = 256  # of a board in a census, whose tiles are bytes
_BRIEF_SECONDS = 1.3  # in which to find a good plan, before any plan will do


@dataclass(frozen=True, kw_only=True)
class Demand:
    """What is to be proved beyond the status, and how."""

    unique: bool = False
    count: bool = False
    census: bool = False
    at_least: int | None = None
    evidence: Evidence | None = None
    explain: bool = False

    def __post_init__(self) -> None:
        if sum([self.unique, self.count, self.census, self.at_least is not None]) > 1:
            raise InputError(
                "a certificate makes one of the claims --unique, --count, --census and --at-least"
            )


class Statement(NamedTuple):
    """What the search found, and the claim that is to be certified. There is none if it is false or open."""

    result: Result
    claim: Certificate | None


def claim_of(instance: Instance, result: Result, **further: Any) -> Certificate:
    """The claim that the result's status makes, and these further ones."""
    return Certificate(
        puzzle=instance.puzzle.to_dict(),
        start=instance.reading.rows,
        status=result.status,
        cost=result.cost,
        moves=result.moves,
        board=result.board,
        **further,
    )


def _unknown(result: Result) -> Statement:
    return Statement(replace(result, status="unknown", evidence=None), None)


def of_result(instance: Instance, search: Search, result: Result, demand: Demand) -> Statement:
    """The claim of a settled result. To be explained, an impossible fill is cut down to a clash."""
    problem = instance.problem
    is_open = result.status == "unknown" or (result.status == "solved" and result.cost is not None)
    if is_open:
        return _unknown(result)
    if result.status == "impossible" and demand.explain and type(problem) is FillProblem:
        clash = find_clash(problem, search.aside("finding the reason"))
        claim = claim_of(instance, result)
        named = clash_in_checkers_terms(
            problem, reading_of(claim), {"givens": clash.givens, "rules": clash.rules}
        )
        return Statement(result, replace(claim, clash=named))
    return Statement(result, claim_of(instance, result, unique=result.unique or None))


def _unique(instance: Instance, search: Search, result: Result) -> Statement:
    result = with_uniqueness(instance.problem, search.aside("seeking another"), result)
    if result.unique is None:
        return _unknown(result)
    if not result.unique:
        return Statement(replace(result, reason="the answer is not unique"), None)
    return Statement(result, claim_of(instance, result, unique=True))


class _AnswersWithPlans(Answers):
    """It keeps the answer that led to each board."""

    def __init__(self, problem: Problem, search: Search) -> None:
        super().__init__(problem, search)
        self.plans: dict[tuple[int, ...], list[str]] = {}

    def _item(self, answer: Answer) -> tuple[int, ...]:
        if answer.moves is not None:
            self.plans.setdefault(answer.board, list(answer.moves))
        return answer.board


def _count(instance: Instance, search: Search) -> Statement:
    problem = instance.problem
    too_many = Unsupported(f"a certificate lists up to {MOST_COUNTED:,} answers, and this puzzle has more")
    if isinstance(problem, FillProblem) and surely_exceeds(problem, search, MOST_COUNTED):
        raise too_many
    answers = _AnswersWithPlans(problem, search)
    boards = []
    for board in islice(answers, MOST_COUNTED + 1):
        boards.append(board)
        search.progress.found = len(boards)
    if len(boards) > MOST_COUNTED:
        raise too_many
    if not answers.is_complete:
        reason = f"{answers.reason}, with {len(boards):,} found"
        return _unknown(Result(status="unknown", backend=answers.backend, reason=reason))

    if not boards:
        first = Result(status="impossible", backend=answers.backend, reason=answers.reason)
    elif answers.optimum:
        first = answers.optimum
    else:
        fill = replayed(problem, str(answers.backend), Fill(min(boards)))
        cost = problem.signed(fill.cost)
        first = Result(status="solved", board=problem.rows(fill.board), cost=cost, backend=answers.backend)
    others = [{"board": problem.rows(board), "moves": answers.plans.get(board)} for board in sorted(boards)]
    others = [other for other in others if other["board"] != first.board]
    result = Certified(**first.to_dict(), count=len(boards))
    return Statement(result, claim_of(instance, result, count=len(boards), others=others))


def _census(instance: Instance, search: Search) -> Statement:
    if search.settings.backend not in (AUTO, DIRECT):
        raise Unsupported(f"the {search.settings.backend} back end cannot take a census; direct can")
    if search.settings.max_moves is not None:
        raise InputError("a census covers every distance, so it takes no --max-moves")
    problem, merged = merged_for_census(instance, search)
    if problem.shape.size > MOST_CELLS:
        raise Unsupported(f"a census certificate takes boards of up to {MOST_CELLS} cells")
    reading = reading_of(claim_of(instance, Result(status="unknown")))
    if merged is not problem:  # the goals must be over the classes that the checker can see
        reading = reading.merged
        merged = replace(problem, start=problem.codes(problem.shape.fold(reading.start)))
    most = MOST_CODED if has_codes(reading) else MOST_KEPT
    too_many = Unsupported(f"a census certificate takes up to {most:,} boards like these, and this has more")
    if fewest_reached(merged) > most:
        raise too_many
    result = Certified(**census_of(problem, merged, search).to_dict())
    if result.status == "unknown":
        return _unknown(result)
    if sum(result.distances or ()) * count_orderings(merged.start) > most * count_orderings(problem.start):
        raise too_many
    try:
        goals = search.call("census", goals_of, merged, search.request)
    except Unfinished as stop:
        return _unknown(replace(result, reason=str(stop)))
    table = bytes(merged.tiles.index(tile) for goal in goals for tile in goal)
    proof = Proof(evidence="table", reductions=[] if merged is problem else [classes.NAME], table=table)
    return Statement(result, claim_of(instance, result, distances=result.distances, proofs=(proof,)))


def _known(problem: Problem, result: Result) -> Answer | None:
    if result.board is None:
        return None
    found = Fill(problem.codes(result.board)) if result.moves is None else Plan(tuple(result.moves))
    return replayed(problem, str(result.backend), found)


def disproof(problem: Problem, search: Search, result: Result, least: int) -> Result:
    """An answer that costs less than `least`, once it is known that there is one."""

    def is_cheaper(ledger: Ledger) -> bool:
        return ledger.best is not None and (ledger.best.cost or 0) < least

    if result.cost is None or result.cost >= least:
        result = search.settle(problem, known=_known(problem, result), until=is_cheaper)
    if result.cost is None or result.cost >= least:
        reason = f"some answer costs less than {least}, but none was found: {result.reason}"
        return replace(result, status="unknown", evidence=None, reason=reason)
    return replace(
        result, reason=f"the claim is false: this answer costs {result.cost}, which is less than {least}"
    )


def _at_least(instance: Instance, search: Search, least: int) -> Statement:
    """The search for an answer gets at most half of the time, and ends once the bound is there too."""
    problem = instance.problem
    if problem.maximizes or (isinstance(problem, FillProblem) and problem.cost is None):
        raise InputError("--at-least bounds a cost, so it needs a move puzzle or a fill with 'minimize'")

    def is_decided(cost: int | None, bound: int | None) -> bool:
        return cost is not None and (cost < least or (bound is not None and bound >= least))

    def has_decided(ledger: Ledger) -> bool:
        return is_decided(
            ledger.best.cost if ledger.best else None, ledger.bound.cost if ledger.bound else None
        )

    half = search.within(search.clock.remaining() / 2)
    result = half.within(_BRIEF_SECONDS).settle(problem)
    if result.status != "impossible" and not is_decided(result.cost, result.lower_bound):
        result = half.settle(problem, known=_known(problem, result), until=has_decided)
    if result.status == "impossible":
        return Statement(result, claim_of(instance, result))
    if result.cost is not None and result.cost < least:
        return Statement(disproof(problem, search, result, least), None)
    if result.cost is not None:
        result = replace(result, status="optimal" if result.cost == least else "solved", reason=None)
    return Statement(replace(result, lower_bound=least), claim_of(instance, result, lower_bound=least))


def statement(instance: Instance, search: Search, demand: Demand) -> Statement:
    """Search for what the demand asks."""
    if demand.census:
        return _census(instance, search)
    # How the answers were found is no part of the proof, so they may be found with any reduction.
    search = search.but(plain=False, without=search.settings.without - reductions.EVERY)
    if demand.count:
        return _count(instance, search)
    if demand.at_least is not None:
        return _at_least(instance, search, demand.at_least)
    result = search.settle(instance.problem)
    if demand.unique and result.board is not None:
        return _unique(instance, search, result)
    return of_result(instance, search, result, demand)
