"""The facts that the check of a witness has found, each in words. No number here comes from anywhere else."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import Any

from gridproof.models import regions
from gridproof.models.errors import clipped, counted, listed
from gridproof.models.findings import Step
from gridproof.models.problem import FillProblem, MoveProblem, Problem
from gridproof.models.rules import build, tree
from gridproof.verify.checker.equations import Equation
from gridproof.verify.question import Ground, Question

_PARITIES = ("even", "odd")
_COLOURS = ("light", "dark")
_MOST_SPELLED_OUT = 24  # premises


def _cells(problem: Problem, cells: Sequence[int]) -> str:
    return listed([problem.shape.name(cell) for cell in cells], most=9)


def _premise(question: Question, kind: str, number: int, place: int = 0) -> str | None:
    """None if it says only that a value equals itself."""
    problem, reading = question.problem, question.reading
    if kind == "total":
        tiles = reading.stock.elements() if reading.stock else reading.values
        powers = "the tiles" if number == 1 else f"the tiles to the power {number}"
        return f"{powers} total {sum(tile**number for tile in tiles)}"
    if kind == "given":
        name, given = problem.shape.name(number % problem.shape.size), reading.fixed[number]
        if isinstance(given, Fraction):
            return f"{f'{given.denominator} * ' * (given.denominator > 1)}{name} == {given.numerator}"
        return f"{name} == {given!r}"
    equality = question.equality(number, place)
    if equality is None:
        return f"`{clipped(reading.sources[number], 200)}`"
    return problem.show(equality) if equality.items[0] != equality.items[1] else None


def _multiples(question: Question, step: Step) -> dict[str, int]:
    """Each premise that counts, in words, with how often it is taken."""
    times: dict[str, int] = {}
    for count, *name in step["premises"]:
        if words := _premise(question, *name):
            times[words] = times.get(words, 0) + count
    return {words: count for words, count in times.items() if count}


def _because(question: Question, step: Step) -> str:
    return listed(list(_multiples(question, step)), most=4)


def _modulo(equation: Equation) -> str:
    return f" modulo {equation.modulus}" if equation.modulus else ""


def _first_lines(problem: Problem, cells: Collection[int]) -> tuple[str, int] | None:
    """Such as ("row", 2), if the cells are just the first two rows."""
    for word, lines in ("row", regions.rows(problem.shape)), ("column", regions.cols(problem.shape)):
        covered: set[int] = set()
        for number, line in enumerate(lines, 1):
            covered.update(line)
            if covered == set(cells):
                return word, number
    return None


def _cut(question: Question, step: Step, facts: dict[str, Any]) -> str:
    problem = question.problem
    if "equations" in step:
        return f"The sums that are wrong take at least {counted(facts['needs'], 'move')}."
    [equation] = facts["equations"]
    weights = equation.by_cell
    found = equation.reduced(sum(weight * question.reading.start[cell] for cell, weight in weights.items()))
    lines = _first_lines(problem, weights) if set(weights.values()) == {1} else None
    if lines:
        word, number = lines
        subject = f"{word} 1" if number == 1 else f"{word}s 1 to {number}"
        job = f"The boundary after {word} {number} must be crossed: the sum of {subject}"
    else:
        terms = build.weighted((weight, tree.Cell(cell)) for cell, weight in weights.items())
        job = f"Some move must change {problem.show(terms)}, which"
    values = f"is {found}{_modulo(equation)} at the start, and must end as {equation.total}"
    return f"{job} {values}, since {_because(question, step)}."


def _journey(question: Question, step: Step, facts: dict[str, Any]) -> str:
    reading, axis = question.reading, step["axis"]
    tables = [step["tables"][number] for number in step["tiles"]]
    lines = [place[axis == "columns"] for place in reading.grid.places]
    total = sum(abs(table[line]) for table, line in zip(tables, lines))
    tiles = [tile for tile, table in zip(reading.start, tables) if any(table)]
    moves = f"So at least {counted(facts['needs'], 'move')} must carry tiles between {axis}."
    if step["kind"] == "arc" and tiles:
        table = next(table for table in tables if any(table))
        side = listed([str(line) for line, weight in enumerate(table, 1) if bool(weight) == bool(table[0])])
        return (
            f"Set the {axis} numbered {side} apart from the rest. Then the tiles on the wrong side "
            f"count {total}, and a move brings at most {facts['reach']} across. {moves}"
        )
    subject = f"The tile {tiles[0]} has" if len(tiles) == 1 else "Together the tiles have"
    return (
        f"{subject} {counted(total, 'step')} to go between {axis}, "
        f"and a move makes at most {facts['reach']} of those. {moves}"
    )


def _least(jobs: int, needed: int, length: int, price: int) -> str:
    if jobs > 1:
        text = f"No move serves two of these, so a plan has at least {counted(needed, 'move')}."
    elif jobs == 1:
        text = f"A plan therefore has at least {counted(needed, 'move')}."
    elif needed:
        text = "The start is no goal, so a plan has at least 1 move."
    else:
        text = "No plan has fewer than 0 moves."
    if length > needed:
        parity = _PARITIES[length % 2]
        text += (
            f" Every move is an odd permutation, and the goal is an {parity} permutation of the start."
            f" So the number of moves is {parity}, and at least {length}."
        )
    if price > 1:
        text += f" Each move costs at least {price}, which makes {length * price}."
    return text


def bound(ground: Ground) -> list[str]:
    """A paragraph for each job, and one for what they come to."""
    question, proof, facts = ground
    steps = [step for step in proof.witness if step["kind"] in ("cut", "distance", "arc")]
    jobs = [
        (_cut if step["kind"] == "cut" else _journey)(question, step, job)
        for step, job in zip(steps, facts["jobs"])
    ]
    return [*jobs, _least(len(jobs), facts["needed"], facts["length"], facts["price"])]


def _contradiction(question: Question, step: Step, equation: Equation) -> tuple[str, str]:
    multiples = [f"{times} × ({words})" for words, times in _multiples(question, step).items()]
    premises = listed(multiples, most=_MOST_SPELLED_OUT)
    reason = f"these equations contradict each other: {_because(question, step)}"
    division = f", and divide by {equation.divisor}" if equation.divisor > 1 else ""
    return reason, (
        f"Add up {premises}{division}. Every unknown drops out{_modulo(equation)}, and what is left says "
        f"that 0 equals {equation.total}{_modulo(equation)}."
    )


def _crowding(problem: FillProblem, cells: Sequence[int], values: int) -> str:
    if len(cells) == 1:
        given = problem.tile(problem.givens[cells[0]] or 0)
        return f"{given} is given at {_cells(problem, cells)}, but the values are {problem.described_values}"
    return f"{_cells(problem, cells)} must differ, and they share {counted(values, 'value')}"


def _shortage(problem: Problem, step: Step, has: int, needs: int) -> str:
    wanted = f"the target needs {counted(needs, 'tile')} {step['tile']}"
    if len(step["cells"]) == problem.shape.size:
        return f"{wanted}, and the board has {has}"
    cells = _cells(problem, sorted(step["cells"]))
    return f"no move brings a tile from elsewhere to {cells}; {wanted} there, and the start has {has}"


def _parity(gap: object, colours: Sequence[int]) -> tuple[str, str]:
    invariant = "the parity of the permutation that takes the board to the target"
    if gap is None:
        reason = (
            "parity: every move is an even permutation, and the board is an odd permutation of the target"
        )
        return reason, (
            f"The invariant is {invariant}. Every move is an even permutation, so none changes it. "
            "It is odd at the start, and even at the target."
        )
    at_start, at_goal = colours
    sign = (at_start + at_goal + 1) % 2
    return f"parity: the place of the tile {gap} and the order of the tiles disagree", (
        f"Colour the cells as on a chessboard, with r1c1 light. The invariant is {invariant}, plus 1 if the "
        f"tile {gap} is on a dark cell, modulo 2. Every move swaps that tile to the other colour, which "
        f"changes both terms. At the start the permutation is {_PARITIES[sign]} and the cell "
        f"{_COLOURS[at_start]}, which gives {(sign + at_start) % 2}. At the target they are even and "
        f"{_COLOURS[at_goal]}, which gives {at_goal}."
    )


def obstacle(ground: Ground) -> tuple[str, str] | None:
    """The reason in a clause, and the argument in full. None if the proof names no obstacle."""
    question, proof, facts = ground
    if proof.evidence not in ("bound", "parity") or question.limit is not None:
        return None
    problem = question.problem
    [step] = proof.witness
    match step["kind"]:
        case "contradiction":
            return _contradiction(question, step, facts["equation"])
        case "parity":
            return _parity(step["gap"], facts.get("colours", ()))
        case "group":
            reason = "no permutation in the group that the moves generate takes the board to the target"
            return reason, (
                "Every plan is a product of moves, and so lies in a group of "
                f"{counted(facts['size'], 'permutation')}, which the witness gives as a chain of "
                f"{counted(len(step['levels']), 'subgroup')}. The invariant is the set of boards that "
                "this group makes of a board. A search down the chain shows that the set of the start has "
                "no board that matches the target."
            )
        case "false rule":
            reason = f"`{clipped(facts['rule'], 200)}` holds on no board"
        case "crowding" if isinstance(problem, FillProblem):
            reason = _crowding(problem, step["cells"], **facts)
        case "missing tile" | "trapped tile":
            reason = _shortage(problem, step, **facts)
        case "rotation" if isinstance(problem, MoveProblem):
            cells = step["cells"]
            tiles = " ".join(str(problem.tile(problem.start[cell])) for cell in cells)
            wanted = dict(problem.wanted)
            goal = " ".join(str(problem.tile(wanted[cell])) if cell in wanted else "?" for cell in cells)
            return "a single line only rotates, and no rotation of it meets the target", (
                f"The moves only turn the ring {_cells(problem, cells)}, so the invariant is the cyclic "
                f"order of its tiles. That is {clipped(tiles, 200)} at the start, and {clipped(goal, 200)} "
                "in the target."
            )
        case _:
            return None
    return reason, f"There is no answer, because {reason}."
