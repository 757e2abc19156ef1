"""The argument for a result, as an editorial would give it: a list of paragraphs."""

from collections.abc import Iterator, Sequence

from gridproof.models.errors import counted, listed
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.render import arguments
from gridproof.render.clash import described_clash
from gridproof.verify.question import Ground, Question
from gridproof.verify.results import Certified, Result

_JOBS = {
    "cut": "the sums that are still wrong",
    "distance": "the distances of the tiles",
    "arc": "the tiles on the wrong side of each arc",
    "patterns": "tables for a few tiles at a time",
}


def reason(ground: Ground) -> str:
    """Why there is no answer, in a clause."""
    problem = ground.question.problem
    obstacle = arguments.obstacle(ground)
    if obstacle:
        return obstacle[0]
    if isinstance(problem, FillProblem):
        return "no way to fill the board meets the rules"
    if ground.proof.evidence == "exhaustion":
        return f"the moves reach only {counted(ground.facts['boards'], 'board')}, and none is a goal"
    return "no arrangement of these tiles meets the rules"


def _sought(question: Question, is_goal_layout: bool) -> str:
    """What the question asks for, such as "a plan of at most 4 moves"."""
    problem, limit = question.problem, question.limit
    if isinstance(problem, FillProblem):
        sought = "a goal among the layouts of the tiles" if is_goal_layout else "a fill"
        if limit is not None:
            sought += f" of value at least {-limit}" if problem.maximizes else f" of cost at most {limit}"
    elif limit is None:
        sought = "a plan"
    elif problem.costs:
        sought = f"a plan of cost at most {limit}"
    else:
        sought = f"a plan of at most {counted(limit, 'move')}"
    if not question.besides:
        return sought
    known = "the one" if len(question.besides) == 1 else f"the {len(question.besides):,}"
    ending = " to a final board" if isinstance(problem, MoveProblem) else ""
    return f"{sought}{ending} besides {known} at hand"


def _pruning(ground: Ground) -> str:
    kinds = dict.fromkeys(_JOBS[step["kind"]] for step in ground.proof.witness if step["kind"] in _JOBS)
    reordered = "another order of the moves does as well"
    if not kinds:
        return reordered
    return f"{listed(list(kinds))} show that the rest would cost too much, or where {reordered}"


def _paragraphs(ground: Ground, is_goal_layout: bool = False) -> list[str]:
    question = ground.question
    problem = question.problem
    sought = _sought(question, is_goal_layout)
    match ground.proof.evidence, ground.facts:
        case "refutation", {"variables": variables, "clauses": clauses, "steps": steps}:
            if isinstance(problem, MoveProblem) and question.limit is None:
                sought = "a layout of these tiles that is a goal"
            return [
                f"This proof has no short argument against {sought}. Only a refutation rules that out: a "
                f"formula of {counted(variables, 'variable')} and {counted(clauses, 'clause')} would be "
                f"satisfiable if there were one, and a proof of {counted(steps, 'step')} "
                "was checked to refute it."
            ]
        case "search", {"steps": steps}:
            return [
                f"The checker searched for {sought}. It left out a move only where {_pruning(ground)}. "
                f"It took {counted(steps, 'step')}, and found none."
            ]
        case "exhaustion", {"boards": boards}:
            work = f"reached {counted(boards, 'board')}"
            return [f"The checker searched exhaustively for {sought}. It {work}, and found none."]
        case "exhaustion", {"tries": tries}:
            work = f"tried {counted(tries, 'value')} in the cells"
            return [f"The checker searched exhaustively for {sought}. It {work}, and found none."]
        case "table", {"boards": boards, "copies": copies, "unreachable": unreachable}:
            merged = f", each of which stands for {copies:,} that nothing tells apart" if copies > 1 else ""
            rest = f" The other {counted(unreachable, 'board')} can reach none of its goals."
            return [
                f"The checker searched back from the listed goals, and found the distance of "
                f"{counted(boards, 'board')}{merged}. As many lie at each distance as is claimed.",
                f"No move leads into the table from outside.{rest if unreachable else ''}",
            ]
    obstacle = arguments.obstacle(ground)
    return [obstacle[1]] if obstacle else arguments.bound(ground)


def _answer(problem: Problem, result: Result) -> Iterator[str]:
    if result.board is None:
        return
    if result.moves is None:
        worth = "value" if problem.maximizes else "cost"
        cost = "" if result.cost is None else f" Its {worth} is {result.cost}."
        yield f"The fill was checked against the givens and every rule.{cost}"
    else:
        cost = "" if result.cost == len(result.moves) else f", at a cost of {result.cost}"
        yield f"The plan was replayed, and reaches a goal in {counted(len(result.moves), 'move')}{cost}."


def _clash(problem: Problem, ground: Ground) -> Iterator[str]:
    """The question of a fill with no answer may keep only some of its givens and rules."""
    part = ground.question.problem
    if not isinstance(problem, FillProblem) or not isinstance(part, FillProblem):
        return
    if not ground.question.claim.clash:
        if not arguments.obstacle(ground):  # which names what it uses
            yield "The certificate is about all the givens and rules. For fewer, use prove --explain."
        return
    cells = [cell for cell, given in enumerate(part.givens) if given is not None]
    yield (
        f"No fill {described_clash(problem, cells, part.conditions)}. The search that chose these found "
        "none that could be left out, and what follows uses no other."
    )


def _conclusion(problem: Problem, result: Certified) -> Iterator[str]:
    answers = "fill" if isinstance(problem, FillProblem) else "final board"
    if result.distances:
        farthest = f"a cost of {result.cost}" if result.unit == "cost" else counted(result.cost or 0, "move")
        yield f"So no board that can be solved needs more than {farthest}, and some need just that."
    elif result.status == "optimal":
        yield "So the answer is optimal."
    elif result.lower_bound is not None:
        yield f"So no answer costs less than {result.lower_bound}."
    if result.unique:
        yield f"Its {answers} is the only one{' at that cost' if result.status == 'optimal' else ''}."
    elif result.count:
        yield f"The count is therefore exactly {counted(result.count, answers)}."


def proved(
    problem: Problem, result: Certified, grounds: Sequence[Ground], argued: Ground | None
) -> list[str]:
    """For a certificate that holds. `argued` is a weaker bound, which needs no search."""
    if result.distances is not None:
        paragraphs = [text for ground in grounds for text in _paragraphs(ground, is_goal_layout=True)]
        return [*paragraphs, *_conclusion(problem, result)]
    paragraphs = list(_answer(problem, result))
    if result.count and result.count > 1:
        paragraphs.append(f"So were the others: the certificate lists {result.count:,}, and they all differ.")
    if result.status == "impossible":
        paragraphs += _clash(problem, grounds[0])
    for ground in [*([argued] if argued else []), *reversed(grounds)]:
        paragraphs += _paragraphs(ground)
    conclusion = " ".join(_conclusion(problem, result))
    return [*paragraphs, conclusion] if conclusion else paragraphs


def unproved(problem: Problem, result: Result, argued: Ground | None, excuse: str | None) -> list[str]:
    """For a result that has no certificate. `excuse` says why."""
    paragraphs = [*_answer(problem, result), *(_paragraphs(argued) if argued else [])]
    if result.unique or result.status in ("optimal", "impossible"):
        claim = "no answer is better" if result.status == "optimal" else "there is no answer"
        if result.unique:
            claim = "no other answer is as good"
        return [*paragraphs, f"That {claim} rests on the solver's word, as no proof was found: {excuse}."]
    if argued and (result.lower_bound or 0) > (argued.question.limit or 0) + 1:
        paragraphs.append(
            f"A search raised the bound to {result.lower_bound}, which rests on the solver's word."
        )
    question = "there is an answer" if result.board is None else "some answer is better"
    return [*paragraphs, f"It is not known whether {question}: {excuse}."]
