"""Results as plain text. Answers are in the contest formats, which `check` reads back."""

from collections.abc import Iterator
from itertools import groupby

from gridproof.io.boards import Reading
from gridproof.io.writing import final_board, spaced
from gridproof.models.errors import counted, listed
from gridproof.models.problem import MoveProblem, Problem
from gridproof.models.shape import Rows, Tile
from gridproof.render import tables
from gridproof.render.scene import Scene
from gridproof.results import Applied, Candidates, Census, Count, Improved, Judgement
from gridproof.verify.results import Certified, Crosscheck, Result

_GROUNDS: dict[str | None, str] = {
    "bound": "A counting argument shows it.",
    "parity": "An invariant that no move changes shows it.",
    "search": "A second search, with bounds that were checked, confirms it.",
    "refutation": "A checked refutation shows it.",
    "exhaustion": "A second search, which left nothing out, confirms it.",
    "solver": "That rests on the solver's word; the prove command backs it with a certificate.",
}

_SHORTEST_SPAN = 5  # fewer numbers in a row are easier to read one by one

METRICS = {
    "STM": "STM, the single-tile metric, in which each step of one place is a move",
    "MTM": "MTM, the multi-tile metric, in which a shift by any number of places is one move",
}


def printable(text: str) -> str:
    """Users' text stays text: a control character is shown as its escape, so it cannot drive a terminal."""
    if text.replace("\n", "").isprintable():
        return text
    return "".join(char if char.isprintable() or char in "\n\t" else ascii(char)[1:-1] for char in text)


def one_line(text: str) -> str:
    """As `printable`, but a line break is shown as its escape too."""
    return printable(text).replace("\n", "\\n")


def no_answer(result: Result) -> str:
    """The status of a result that has no answer, and the reason."""
    return one_line(f"{result.status}: {result.reason}")


def _missing_cells(rows: Rows, start: Rows, editorial: bool) -> str:
    """The contest's form of a filled square: only the cells that were blank, row by row."""
    missing = [
        [tile for tile, given in zip(row, givens) if given is None] for row, givens in zip(rows, start)
    ]
    if editorial:  # the editorial's output also repeats the given in the middle of the last row
        missing[-1].append(rows[2][1])
    return spaced(missing)


def answer(result: Result, problem: Problem, start: Reading, output: str | None = None) -> str:
    """The cost and the moves of a plan, or a filled board. `output` is the form that `--output` names."""
    if result.board is None:
        return no_answer(result)
    if isinstance(problem, MoveProblem):
        if (problem.answers_with_board and output != "moves") or output == "grid":
            return f"{result.cost}\n{final_board(result.board, start.marks.hole)}"
        return "\n".join([str(result.cost), *(result.moves or [])])
    if start.is_contest and output != "grid":
        return _missing_cells(result.board, start.rows, editorial=output == "editorial")
    return spaced(result.board)


def uniqueness(result: Result) -> str:
    """Whether the answer is the only one, with a second if it is not."""
    if result.second:
        return f"not unique; another is\n{spaced(result.second)}"
    return "unique" if result.unique else f"unknown: {result.reason}"


def each_step(scene: Scene) -> Iterator[str]:
    """The start, and then each move with any cost and the board after it."""
    for frame in scene.steps():
        cost = f" ({frame.note})" if frame.note else ""
        yield f"\n{frame.caption}{cost}\n{spaced(frame.rows)}"


def _bound_name(result: Result) -> str:
    return "lower bound" if result.upper_bound is None else "upper bound"


def _worst_case(result: Certified) -> str:
    if not result.distances:
        return "no board can be solved"
    farthest = f"a cost of {result.cost}" if result.unit == "cost" else counted(result.cost or 0, "move")
    return f"no {'solvable ' if result.unreachable else ''}board needs more than {farthest}"


def claim(result: Result, names_metric: bool = True) -> str:
    """What the result says, in a few words, such as `optimal, 5 moves, by bound`."""
    if isinstance(result, Judgement):
        return result.verdict if result.verdict in ("invalid", "unknown") else judgement(result)
    parts: list[str] = [result.status]
    length = None if result.moves is None else len(result.moves)
    if result.cost not in (None, length):
        parts.append(f"cost {result.cost}")
    if result.cost is not None and length is not None:
        parts.append(counted(length, "move"))
    if result.status != "optimal" and result.bound is not None:
        parts.append(f"{_bound_name(result)} {result.bound}")
    if names_metric and result.metric and len(parts) > 1:
        parts[1] += f" in {result.metric}"
    if isinstance(result, Certified) and result.distances is not None:
        parts = [_worst_case(result)]
    elif isinstance(result, Certified) and result.count is not None:
        parts.append(counted(result.count, "answer" if result.moves is None else "final board"))
    elif isinstance(result, Certified) and result.unique:
        parts.append("unique")
    if result.evidence:
        parts.append("on the solver's word" if result.evidence == "solver" else f"by {result.evidence}")
    return ", ".join(parts)


def _ending(result: Applied) -> str:
    return "the plan ends at a goal" if result.reaches_goal else "the plan does not end at a goal"


def _about_replay(result: Judgement) -> str:
    """For a page that plays someone's answer."""
    if result.verdict not in ("valid", "optimal"):
        return f"{result.verdict.capitalize()}: {result.reason}."
    if result.status == "impossible":
        return f"The puzzle has no answer: {result.reason}."
    if result.moves is None and result.cost is not None:
        return "The board was checked against the rules, and its cost was confirmed."
    return "The answer was replayed against the rules."


def _bound_in_words(result: Result) -> str:
    return "no bound is claimed" if result.bound is None else f"the {_bound_name(result)} is {result.bound}"


def evidence(result: Result) -> str:
    """Why the claim is to be believed, in full sentences."""
    if isinstance(result, Judgement):
        return _about_replay(result)
    if result.board is None or result.status == "unknown":
        cause = result.reason or _bound_in_words(result)
        return f"{result.status.capitalize()}: {cause}. {_GROUNDS.get(result.evidence, '')}".strip()
    if isinstance(result, Applied):
        return f"Each move is allowed, and {_ending(result)}."
    replayed = "The answer was replayed against the rules."
    if result.status == "optimal":
        return f"{replayed} No answer is better. {_GROUNDS[result.evidence]}"
    if result.cost is None:
        return replayed
    return f"{replayed} It is not known to be optimal: {result.reason or _bound_in_words(result)}."


def summary(result: Result) -> str:
    """The line for standard error."""
    claimed = result.status if isinstance(result, Count | Census) else claim(result)
    how = ["no search" if result.by_argument else result.backend, f"{result.seconds:.2f} s"]
    line = f"{claimed} ({', '.join(filter(None, how))})"
    if isinstance(result, Applied) and result.board:
        return f"{line}: {_ending(result)}"
    has_output = result.status == "solved" or (isinstance(result, Census) and result.distances)
    return f"{line}: {result.reason}" if has_output and result.reason else line


def _savings(result: Improved) -> str:
    """How the answer compares with the plan that the user gave."""
    length = len(result.moves or ())
    lengths = f"from {length + result.moves_saved:,} to {length:,}"
    if result.moves_saved < 0:
        moves = f"added {counted(-result.moves_saved, 'move')}, {lengths}"
    else:
        moves = f"saved {counted(result.moves_saved, 'move')}, {lengths}"
    cost = result.cost or 0
    if (cost, result.cost_saved) == (length, result.moves_saved):
        return moves
    return f"saved {result.cost_saved} in cost, from {cost + result.cost_saved} to {cost}; {moves}"


def _count_remarks(result: Count) -> Iterator[str]:
    """What was counted, where the number alone could mislead."""
    length = counted(result.cost or 0, "move") + (f" in {result.metric}" if result.metric else "")
    best = f"the shortest plans ({length})"
    if result.unit == "cost":
        best = f"the cheapest plans (cost {result.cost})"
    if result.counted == "final boards" and result.count:
        yield f"these are the final boards of {best}; several plans may reach each"
    if result.counted == "plans" and result.count:
        yield f"these are {best}; the same moves in another order are another plan"
    if result.symmetries:
        yield f"answers count as one under {listed(result.symmetries)}"
    elif result.symmetries is not None:
        yield "no symmetry was used: no rotation or reflection turns every answer into an answer"


def remarks(result: Result) -> Iterator[str]:
    """The lines for standard error that say what an answer means."""
    match result:
        case Improved():
            yield _savings(result)
        case Count():
            yield from _count_remarks(result)
        case Candidates() if result.ignores_cost and result.candidates:
            yield "these are the values of all fills, and not only of the best; a --rule can limit the cost"
        case Census() | Judgement() if result.metric and result.cost is not None:  # their lines do not say
            yield f"moves are counted in {METRICS[result.metric]}"


def count(result: Count) -> str:
    """The number of answers, or a lower bound if the count was cut short."""
    if result.count is None:
        return no_answer(result)
    return str(result.count) if result.complete else f"at least {result.count}"


def _choices(tiles: list[Tile] | str) -> str:
    """The candidates of one cell, such as `1,3,5..9`, or the mark of a hole."""
    if isinstance(tiles, str):
        return tiles
    numbers = [tile for tile in tiles if isinstance(tile, int)]
    if not numbers:
        return spaced([tiles], ",")
    parts = []
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        span = [str(number) for _, number in pairs]
        parts += [f"{span[0]}..{span[-1]}"] if len(span) >= _SHORTEST_SPAN else span
    return ",".join(parts)


def candidates(result: Candidates) -> str:
    """The candidates of each cell, in columns."""
    if result.candidates is None:
        return no_answer(result)
    rows = [list(map(_choices, row)) for row in result.candidates]
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def census(result: Census | Certified) -> str:
    """A line for each distance with its number of boards, and then one of the hardest."""
    if result.distances is None:
        return no_answer(result)
    lines = [f"{distance} {boards}" for distance, boards in enumerate(result.distances)]
    if result.unreachable:
        lines.append(f"unreachable {result.unreachable}")
    if result.status == "unknown":
        lines.append("unfinished")
    if result.board:
        lines += ["farthest" if result.status == "unknown" else "hardest", spaced(result.board)]
    return "\n".join(lines)


def judgement(result: Judgement) -> str:
    """The verdict of `check` on a user's answer."""
    if result.verdict in ("invalid", "unknown"):
        return one_line(f"{result.verdict}: {result.reason}")
    if result.status == "impossible":
        return f"optimal: the puzzle is indeed impossible: {result.reason}"
    if result.cost is None:
        return "valid: every rule holds"
    if result.verdict == "optimal" or result.gap is None:
        return f"{result.verdict}: cost {result.cost}"
    measure = "the optimum" if result.evidence else f"the {_bound_name(result)}"
    return f"valid: cost {result.cost}, gap {result.gap} to {measure} of {result.bound}"


def crosscheck_verdict(report: Crosscheck) -> str:
    """One line that says whether the back ends agree, and on how many boards."""
    if report.disagreements:
        verdict = "disagree"
    elif report.agree:
        verdict = "agree"
    else:
        verdict = "unknown"
    statuses = ", ".join(f"{boards:,} {status}" for status, boards in report.statuses.items())
    return f"{verdict}: {counted(report.boards, 'board')} ({statuses}), {report.compared:,} compared"


def crosscheck_details(report: Crosscheck) -> Iterator[str]:
    """Which boards were tried, how many have each optimum, and each disagreement."""
    if report.drawn:
        yield f"the boards are {report.drawn}"
    if report.boards > 1:
        yield "costs, bounds and times are totals over the boards"
    if report.distances and report.boards > 1:
        yield f"boards by optimum, from 0: {' '.join(map(str, report.distances))}"
    yield from report.disagreements


def crosscheck(report: Crosscheck) -> str:
    """The verdict, what each method found, and the details."""
    methods = tables.table(report.runs) if report.runs else []
    return "\n".join([crosscheck_verdict(report), *methods, *crosscheck_details(report)])
