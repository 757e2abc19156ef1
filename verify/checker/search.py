"""`search`: walk the `tree` of all plans within the limit, and replay each that leaves no job to do.

Of the cheapest plans to a board, take the shortest, and of those the ones whose moves have the least numbers
in all. It is enough to find one of these. None has two moves in a row that do the same as fewer moves, or as
two of lesser numbers. Moves on different cells can be played in either order, unless `always` looks between.
"""

from array import array
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import accumulate, chain, product
from typing import Any

from .basics import Disproved, Ints, Machine, Rejected, Table, TooLarge, require
from .potentials import FAR, MOST_ENTRIES, Jobs
from .puzzle import Question
from .tree import BOARD, COUNT, MOVE, NEXT, TO_GO, UNLISTED, Tree, walk

_PAST_LIMITS = "the puzzle is too large for a search"


def _lists(lists: Iterable[Iterable[int]]) -> Ints:
    arrays = [array("i", each) for each in lists]
    return array("i", accumulate(map(len, arrays), initial=len(arrays) + 1)) + array("i", b"".join(arrays))


def move_order(puzzle: Any) -> tuple[list[set[int]], list[list[int]]]:
    """For each move: those that touch it, and those of them that may come next."""
    cells = [set(move.cells) for move in puzzle.moves]
    touching = [{m for m, other in enumerate(cells) if puzzle.always or own & other} for own in cells]
    pairs = sorted(((first, second) for first, others in enumerate(touching) for second in others), key=sum)
    best: dict[Any, Any] = {frozenset(): (0, 0)}  # for each effect: the length and the sum of its best word
    follows: list[list[int]] = [[] for _ in cells]
    for word in [*zip(range(len(cells))), *pairs]:
        board = {cell: cell for move in word for cell in cells[move]}
        for move in word:
            puzzle.moves[move].play(board)
        effect, own = frozenset(x for x in board.items() if x[0] != x[1]), (len(word), sum(word))
        # Under a guard, a cost or `always`, another word may be barred or dearer. But no word at all is not.
        if (best.setdefault if puzzle.is_plain else best.get)(effect, own) == own:
            follows[word[0]] += word[1:]
    return touching, follows


def _mending(puzzle: Any, jobs: Jobs) -> tuple[int, int, Ints, Ints]:
    """The last four parts of the tree. They need swaps, and a group for each plain sum of some cells."""
    cuts = [cut for group in jobs.groups for job in group for cut in job.facts.get("equations", [None])]
    moduli = {cut.modulus if cut and set(cut.weights.values()) == {1} else 0 for cut in cuts}
    are_cuts = len(cuts) == len(jobs.groups) < 63 and len(moduli) == 1 and 0 < max(moduli) < 32
    if not are_cuts or puzzle.always or any(len(move.cells) > 2 for move in puzzle.moves):
        return 0, 0, array("i"), array("i")
    crossings = array("i")
    for k, [job] in enumerate(jobs.groups):
        for a, b in chain(*(puzzle.moves[move].trips.items() for move in job.moves)):
            crossings.extend([a, b, k, 1 if (a, 1) in cuts[k].weights else -1])
    return puzzle.least_cost, max(moduli), array("i", map(cuts[0].reduced, puzzle.start)), crossings


def _planted(puzzle: Any, limit: int, jobs: Jobs) -> tuple[Tree, Any]:
    """The tree, and the frame of its root. A number that is cut down here can only let more plans through."""
    cells, moves = range(puzzle.size), range(len(puzzle.moves))
    lookups = [(g, job, x) for g, group in enumerate(jobs.groups) for job in group for x in job.lookups]
    room = (len(lookups) + len(moves)) * len(cells) ** 2 + 20 * len(moves) ** 2
    require(limit < 1 << 30 and room < MOST_ENTRIES, _PAST_LIMITS, TooLarge)
    weights, values, sums, job_costs = array("i"), array("B"), [], []
    served: list[set[int]] = [set() for _ in moves]
    for group, job, lookup in lookups:
        weight, value = lookup
        rows = [[weight(piece, cell) for cell in cells] for piece in cells]
        span = range(sum(map(min, rows)), sum(map(max, rows)) + 1) if callable(value) else range(len(value))
        require(len(values) + span.stop - span.start < MOST_ENTRIES, _PAST_LIMITS, TooLarge)
        sums.append(len(values) - span.start + sum(map(weight, cells, cells)))
        values.extend((min(value(total), FAR) for total in span) if callable(value) else value)
        weights.extend([each - least for row, least in zip(rows, map(min, rows)) for each in row])
        costed = range(FAR * len(job.lookups) + 1) if lookup is job.lookups[-1] else ()
        job_costs.append([min(job.cost(total), limit + 1) for total in costed])
        columns = list(zip(*rows))
        for groups, move in zip(served, puzzle.moves):
            groups.update([group] * any(columns[a] != columns[b] for a, b in move.trips.items()))

    @cache
    def prices(toll: Any) -> Ints:
        by_pieces = (a != b and toll.price((a, b)) for a, b in product(puzzle.start, repeat=2))
        return array("i", [min(x, limit + 1) for x in (by_pieces if toll.size == 2 else [toll.least])])

    touching, follows = move_order(puzzle)
    costs = [min(max(map(jobs.cost, group)), limit + 1) for group in jobs.groups]
    root = [0, min(sum(costs), limit + 1), 0, UNLISTED, len(moves), *cells, *sums, *costs, *moves, 0]
    places = accumulate([BOARD + len(cells), len(sums), len(costs)])
    trips, tolls = [chain(*x.trips.items()) for x in puzzle.moves], map(puzzle.toll, puzzle.moves)
    by_move: Any = trips, map(prices, tolls), served, [[x in y for x in moves] for y in touching], follows
    firsts = array("i", accumulate((sum(len(job.lookups) for job in x) for x in jobs.groups), initial=0))
    parts: Any = limit, len(cells), *places, *map(_lists, by_move), firsts, weights, values, _lists(job_costs)
    return Tree._make(parts + _mending(puzzle, jobs)), array("i", root)


def search(question: Question, witness: list[Table], machine: Machine) -> Table:
    """A frame holds all that its own search needs, so the steps are the same however they are shared out."""
    puzzle, limit, besides = question
    jobs = Jobs(puzzle, witness, machine)
    limit -= "move_cost" not in puzzle.keys and jobs.parity not in (None, limit % 2)
    tree, root = _planted(puzzle, max(limit, -1), jobs)
    waiting: Any = [(root, [])] if root[TO_GO] <= limit else []  # each frame, with the plan that leads to it
    steps, width = 0, len(root)

    def walk_from(task: Any) -> tuple[int, list[Any]]:
        frames, left = task[0] * 30, array("q", [stride])
        depth = run(frames, width, array("q", [0]) * puzzle.size, left)
        path = [frames[at * width : (at + 1) * width] for at in range(depth + 1)]
        plans = accumulate(([puzzle.moves[frame[MOVE]].name] for frame in path[1:]), initial=task[1])
        return stride - left[0], [task for task in zip(path, plans) if task[0][NEXT] != task[0][COUNT]]

    while waiting:
        tasks, waiting = waiting[-64:], waiting[:-64]
        for plan in (plan for frame, plan in tasks if frame[NEXT] == UNLISTED and frame[TO_GO] == 0):
            board, cost = (), limit + 1
            with suppress(Rejected):  # the tree knows only of guards on two tiles
                board, cost = puzzle.after(plan)
            is_answer = cost <= limit and puzzle.is_goal(board) and board not in besides
            require(not is_answer, f"a goal lies at a cost of {cost}", Disproved)
        stride, run = min(5 + steps // 8, 50_000), machine.kernel(walk, steps * len(root), tree)
        for taken, rest in machine.each(walk_from, tasks):
            steps += taken
            waiting += rest
            machine.pause(1 + taken / 10)
        require(steps <= witness[-1]["steps"], "its search takes more steps than it says", TooLarge)
    return {"steps": steps}
