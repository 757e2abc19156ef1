"""A move puzzle as pattern databases see it: pieces that travel, and the cells where each may end.

Each tile on the board is a *piece*, even if it has copies. A piece never leaves its orbit. Where the moves
carry some cells along together, as they do the stickers of a cube's corner, those cells are a *block*, and a
piece keeps its companions for ever. So it can end only where the target wants its tile, amid theirs. One
piece of each block is *followed*, since it says where the block is.

Where the guard needs a gap in every swap, the gaps are not followed, and a move carries just one piece.

All that is left out here (other guards, `always` and the rules) can only make a plan dearer.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from gridproof.models import regions
from gridproof.models.moves import Move, cost_for
from gridproof.models.problem import MoveProblem
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluator
from gridproof.models.shape import Shape
from gridproof.models.structure import fact
from gridproof.models.structure.costs import least_cost
from gridproof.models.structure.goal import only_goal
from gridproof.models.structure.moves import find_orbits

Cells = tuple[int, ...]
Trips = tuple[tuple[int, int], ...]

_MOST_CHARGE = 2**20  # so that sums of charges fit in 32 bits
_MOST_PAIRS_PRICED = 50_000
_CELLS_A_GAP = 3  # with more gaps than one in so many cells, a guard is not about gaps


class Piece(NamedTuple):
    """What is known of a piece, wherever it starts."""

    ends: Cells
    orbit: Cells
    charges: tuple[int, ...]  # by move: the least that it costs when it carries this piece


class Pieces(NamedTuple):
    """It says nothing of the start, so all the boards of one puzzle share their tables."""

    shape: Shape
    moves: tuple[Trips, ...]
    followed: tuple[Piece, ...]
    reach: int  # the most followed pieces that one move carries
    gap_ends: Cells | None  # where the gap may end, if there is just one

    @property
    def charges(self) -> set[int]:
        """The different charges."""
        return {charge for piece in self.followed for charge in piece.charges}


@fact
def find_gaps(problem: MoveProblem) -> frozenset[int]:
    """A few tiles, of which the guard needs one in every swap that changes the board, or none."""
    if not problem.guards or not all(move.is_swap for move in problem.allowed.values()):
        return frozenset()
    pairs = [pair for pair in combinations(problem.tiles, 2) if problem.may_swap(*pair)]
    stock = Counter(problem.start)
    gaps: set[int] = set()
    while pairs:
        uses = Counter(tile for pair in pairs for tile in pair)
        gap = max(uses, key=lambda tile: uses[tile] / stock[tile])
        gaps.add(gap)
        if sum(stock[tile] for tile in gaps) > max(1, problem.shape.size // _CELLS_A_GAP):
            return frozenset()
        pairs = [pair for pair in pairs if gap not in pair]
    return frozenset(gaps)


@lru_cache(8)
def find_blocks(size: int, moves: tuple[Trips, ...]) -> list[Cells]:
    """The block of each cell. Cells that the same moves stir are split until no move breaks a block."""
    targets = [dict(trips) for trips in moves]
    marks: Sequence[object] = [tuple(cell in target for target in targets) for cell in range(size)]
    while True:
        numbers = {mark: number for number, mark in enumerate(dict.fromkeys(marks))}
        block = [numbers[mark] for mark in marks]
        marks = [(block[cell], *[block[to.get(cell, cell)] for to in targets]) for cell in range(size)]
        if len(set(marks)) == len(numbers):
            break
    members = defaultdict(list)
    for cell in range(size):
        members[block[cell]].append(cell)
    return [tuple(members[number]) for number in block]


def _ends(problem: MoveProblem, origin: int, orbit: Cells, blocks: Sequence[Cells]) -> Cells:
    """Where the piece that starts at `origin` may end."""
    target = only_goal(problem) or problem.target
    if target is None:
        return orbit
    tile = problem.start[origin]
    ends = [cell for cell in orbit if target[cell] == tile]
    if sum(problem.start[cell] == tile for cell in orbit) > len(ends):
        ends += [cell for cell in orbit if target[cell] is None]
    if len(blocks[origin]) > 1:
        companions = Counter(problem.start[cell] for cell in blocks[origin])

        def wanted_around(end: int) -> Counter[int | None]:
            return Counter(target[cell] for cell in blocks[end] if target[cell] is not None)

        ends = [end for end in ends if wanted_around(end) <= companions]
    return tuple(sorted(ends))


def _charges(problem: MoveProblem, tile: int) -> tuple[int, ...]:
    """The least that each move costs when it carries this tile."""
    if not problem.costs:
        return (1,) * len(problem.moves)
    least = least_cost(problem)
    may_price_pairs = len(problem.costs) * len(problem.tiles) ** 2 <= _MOST_PAIRS_PRICED
    known: dict[tuple[int, bool], int] = {}

    def charge(move: Move) -> int:
        if isinstance(move.cost, tree.Const):
            return move.cost.value
        if move.cost is None or not move.is_swap or not may_price_pairs:
            return least
        price = evaluator(move.cost)
        others = [other for other in problem.tiles if other != tile]
        if find_gaps(problem):
            others = [other for other in others if problem.may_swap(tile, other)]
        pairs = [pair for other in others for pair in ((tile, other), (other, tile))]
        return min((cost_for(price, pair) for pair in pairs), default=least)

    for move in problem.moves:
        if (id(move.cost), move.is_swap) not in known:
            known[id(move.cost), move.is_swap] = min(max(least, charge(move)), _MOST_CHARGE)
    return tuple(known[id(move.cost), move.is_swap] for move in problem.moves)


@fact
def find_pieces(problem: MoveProblem) -> tuple[Pieces, Cells]:
    """The pieces, and the cell at which each starts: first the followed ones, and then all the others."""
    size = problem.shape.size
    moves = tuple(tuple(move.trips) for move in problem.moves)
    blocks = find_blocks(size, moves)
    orbit_of = {cell: orbit.cells for orbit in find_orbits(problem) for cell in orbit.cells}
    ends = [_ends(problem, cell, orbit_of[cell], blocks) for cell in range(size)]
    gaps = find_gaps(problem)
    gap_cells = [cell for cell, tile in enumerate(problem.start) if tile in gaps]

    followed = []
    for block in set(blocks):
        is_bound = [cell for cell in block if cell not in gap_cells and ends[cell] != orbit_of[cell]]
        if is_bound:
            origin = min(is_bound, key=lambda cell: (len(ends[cell]), ends[cell]))
            piece = Piece(ends[origin], orbit_of[origin], _charges(problem, problem.start[origin]))
            followed.append((piece, origin))
    followed.sort()
    origins = [origin for _, origin in followed]
    origins += sorted(set(range(size)) - set(origins))

    blocks_carried = max((len({blocks[cell] for cell, _ in trips}) for trips in moves), default=1)
    pieces = Pieces(
        shape=problem.shape,
        moves=moves,
        followed=tuple(piece for piece, _ in followed),
        reach=1 if gaps else blocks_carried,
        gap_ends=ends[gap_cells[0]] if len(gap_cells) == 1 else None,
    )
    return pieces, tuple(origins)


class Symmetry(NamedTuple):
    """A board needs as much as its image, in which each piece's twin stands on the image of its cell."""

    cells: Cells
    twins: tuple[int, ...]  # by followed piece


def _twins(pieces: Pieces, image: Cells) -> tuple[int, ...] | None:
    """None unless the map of the cells keeps the moves and the goal."""

    def mapped(cells: Cells) -> Cells:
        return tuple(sorted(image[cell] for cell in cells))

    moves = set(map(frozenset, pieces.moves))
    if {frozenset((image[start], image[end]) for start, end in trips) for trips in moves} != moves:
        return None
    if pieces.gap_ends is not None and mapped(pieces.gap_ends) != pieces.gap_ends:
        return None
    unpaired = defaultdict(list)
    for number, piece in reversed(list(enumerate(pieces.followed))):
        unpaired[piece.ends, piece.orbit].append(number)
    twins = []
    for piece in pieces.followed:
        alike = unpaired[mapped(piece.ends), mapped(piece.orbit)]
        if not alike:
            return None
        twins.append(alike.pop())
    return tuple(twins)


def symmetries(pieces: Pieces) -> list[Symmetry]:
    """Those of the grid that keep the moves and the goal, the identity first. Unequal costs keep it alone."""
    maps = list(regions.symmetries(pieces.shape))
    if len(pieces.charges) > 1:
        maps = maps[:1]
    found = [(image, _twins(pieces, image)) for image in maps]
    return [Symmetry(image, twins) for image, twins in found if twins is not None]
