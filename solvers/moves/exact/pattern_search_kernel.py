"""The tree of IDA* for any move puzzle, as `depth_first` takes it.

A board holds the numbers of pieces. A node is a record in `Path.nodes`: the move that led to it, its cost so
far, and an index for each lookup of the estimate. A child is listed only if its cost and its estimate are
within the limit. A goal has one child, which idles, and so it sinks to the depth at which a walk pauses.
"""

from typing import NamedTuple

from gridproof.runtime.kernels import Ints, lowest_bit
from gridproof.solvers.search import depth_first
from gridproof.solvers.search.depth_first import NO_CHILD
from gridproof.solvers.search.program_kernel import Program, run

MOVE, COST, INDICES = 0, 1, 2  # the places in a node's record
IDLE, ROOT = -1, -2  # in the place of a move
UNLISTED = -1  # in `Path.untried`
WORD = 63  # a set of moves is kept in words of so many bits
SCALE_BITS = 16
NOTHING_CUT = 2**62


class Estimate(NamedTuple):
    """A lower bound: the greatest of some sums of lookups.

    The index of a lookup is its start, plus a weight for each piece on its cell.
    """

    lookups: int
    untabled: int  # so many lookups come first, whose index is itself the value
    starts: Ints  # by lookup
    weights: Ints  # by piece, cell and lookup
    scales: Ints  # by lookup: if it closes a sum, what 1 in that sum costs, shifted by SCALE_BITS; or else 0
    entries: Ints


class Rules(NamedTuple):
    """The routines of the program are the tests of `always`, those of the goal, and the moves' prices."""

    cells: int
    first_trip: Ints  # by move
    sources: Ints  # by trip
    targets: Ints  # by trip
    prices: Ints  # by move: its cost, or 0 if its routine gives that, and gives 0 where the guard forbids it
    least: int  # that a move costs
    may_swap: Ints  # by two pieces
    words: int
    every_move: Ints
    gaps: Ints  # the pieces of which every move needs one, if there are such
    moves_at: Ints  # by cell
    blocks: Ints  # by move, as in `Order`
    keeps: Ints
    wanted_cells: Ints
    wanted_tiles: Ints
    first_goal_test: int
    first_price: int
    program: Program


class Tables(NamedTuple):
    """What the threads of a search share."""

    rules: Rules
    estimate: Estimate
    room: int  # in `Path.nodes`, for the children of one node
    limit: Ints  # one number: the most that a plan may cost


class Path(NamedTuple):
    """Where one thread stands."""

    board: Ints
    cell_of: Ints  # by piece; only swaps keep it up, and only gaps need it
    nodes: Ints  # the root, and then the children of each node on the path
    chosen: Ints  # by depth: the node on the path
    untried: Ints  # by depth: the end of its untried children
    blocked: Ints  # by depth: a set of moves
    least_cut: Ints  # one number: no plan through a node that was cut off costs less
    held: Ints  # room for the pieces of a move
    slots: Ints
    items: Ints


def _play(rules: Rules, path: Path, move: int, sources: Ints, targets: Ints) -> None:
    first = rules.first_trip[move]
    end = rules.first_trip[move + 1]
    if end - first == 2:
        one = path.board[sources[first]]
        other = path.board[targets[first]]
        path.board[targets[first]] = one
        path.board[sources[first]] = other
        path.cell_of[one] = targets[first]
        path.cell_of[other] = sources[first]
        return
    for trip in range(first, end):
        path.held[trip - first] = path.board[sources[trip]]
    for trip in range(first, end):
        path.board[targets[trip]] = path.held[trip - first]


def _meets_target(rules: Rules, path: Path) -> bool:
    for at in range(len(rules.wanted_cells)):
        if rules.program.tiles[path.board[rules.wanted_cells[at]]] != rules.wanted_tiles[at]:
            return False
    return True


def _first_failed(rules: Rules, path: Path, first: int, end: int) -> int:
    """The first of these tests that the board fails, or else `end`."""
    while first < end and run(rules.program, first, path.board, path.slots, path.items):
        first += 1
    return first


def _price(rules: Rules, path: Path, move: int) -> int:
    """What the move costs here, or 0 if it is forbidden or swaps equal tiles."""
    first = rules.first_trip[move]
    if rules.first_trip[move + 1] - first == 2:
        pair = path.board[rules.sources[first]] * rules.cells + path.board[rules.targets[first]]
        if not rules.may_swap[pair]:
            return 0
    if rules.prices[move]:
        return rules.prices[move]
    return run(rules.program, rules.first_price + move, path.board, path.slots, path.items)


def _weights(tables: Tables, piece: int, cell: int) -> Ints:
    return tables.estimate.weights[(piece * tables.rules.cells + cell) * tables.estimate.lookups :]


def _estimate_after(tables: Tables, path: Path, move: int, node: Ints, child: Ints, most: int) -> int:
    """Write the child's indices and give 0, or stop at the first sum that passes `most`, and give that."""
    rules = tables.rules
    estimate = tables.estimate
    first = rules.first_trip[move]
    end = rules.first_trip[move + 1]
    # Every move has two trips, and a swap has no more, so these are worth having at hand.
    one = path.board[rules.sources[first]]
    other = path.board[rules.sources[first + 1]]
    one_before = _weights(tables, one, rules.sources[first])
    one_after = _weights(tables, one, rules.targets[first])
    other_before = _weights(tables, other, rules.sources[first + 1])
    other_after = _weights(tables, other, rules.targets[first + 1])
    total = 0
    for lookup in range(estimate.lookups):
        index = node[INDICES + lookup]
        index += one_after[lookup] - one_before[lookup] + other_after[lookup] - other_before[lookup]
        trip = first + 2
        while trip < end:
            piece = path.board[rules.sources[trip]]
            index += _weights(tables, piece, rules.targets[trip])[lookup]
            index -= _weights(tables, piece, rules.sources[trip])[lookup]
            trip += 1
        child[INDICES + lookup] = index
        total += index if lookup < estimate.untabled else estimate.entries[index]
        if estimate.scales[lookup]:
            needed = rounded_up(total * estimate.scales[lookup])
            if needed > most:
                return needed
            total = 0
    return 0


def rounded_up(scaled: int) -> int:
    """A scaled sum as a cost."""
    return (scaled + (1 << SCALE_BITS) - 1) >> SCALE_BITS


def _candidates(rules: Rules, path: Path, depth: int, word: int) -> int:
    moves = 0 if len(rules.gaps) else rules.every_move[word]
    for gap in range(len(rules.gaps)):
        moves |= rules.moves_at[path.cell_of[rules.gaps[gap]] * rules.words + word]
    return moves & ~path.blocked[depth * rules.words + word]


def _list_children(tables: Tables, path: Path, depth: int, node: Ints) -> None:
    rules = tables.rules
    limit = tables.limit[0]
    end = path.untried[depth]
    least_cut = path.least_cut[0]
    for word in range(rules.words):
        moves = _candidates(rules, path, depth, word)
        while moves:
            move = word * WORD + lowest_bit(moves)
            moves &= moves - 1
            price = _price(rules, path, move)
            if price == 0:
                continue
            child = path.nodes[end:]
            cost = node[COST] + price
            promise = cost + _estimate_after(tables, path, move, node, child, limit - cost)
            if promise > limit:
                least_cut = min(least_cut, promise)
                continue
            child[MOVE] = move
            child[COST] = cost
            end += INDICES + tables.estimate.lookups
    path.untried[depth] = end
    path.least_cut[0] = least_cut


def _visit(tables: Tables, path: Path, depth: int) -> None:
    rules = tables.rules
    node = path.nodes[path.chosen[depth] :]
    first_child = (depth + 1) * tables.room
    path.untried[depth] = first_child
    is_goal = node[MOVE] == IDLE
    if not is_goal:
        is_at_target = _meets_target(rules, path)
        first_test = 0 if depth else rules.first_goal_test  # the start need not meet `always`
        failed = _first_failed(
            rules, path, first_test, rules.first_price if is_at_target else rules.first_goal_test
        )
        if failed < rules.first_goal_test:
            return
        is_goal = is_at_target and failed == rules.first_price
    if is_goal:
        path.nodes[first_child + MOVE] = IDLE
        path.nodes[first_child + COST] = node[COST]
        path.untried[depth] += INDICES + tables.estimate.lookups
    elif node[COST] + rules.least > tables.limit[0]:
        path.least_cut[0] = min(path.least_cut[0], node[COST] + rules.least)
    else:
        _list_children(tables, path, depth, node)


def _expand(tables: Tables, path: Path, depth: int, left: int) -> None:
    """The work is put off: the search calls this in two places, and would take twice as long to compile."""
    path.untried[depth] = UNLISTED


def _next_child(tables: Tables, path: Path, depth: int) -> int:
    """A child is named by its move, since its place among the nodes depends on the limit."""
    if path.untried[depth] == UNLISTED:
        _visit(tables, path, depth)
    if path.untried[depth] == (depth + 1) * tables.room:
        return NO_CHILD
    path.untried[depth] -= INDICES + tables.estimate.lookups
    return path.nodes[path.untried[depth] + MOVE] - IDLE


def _enter(tables: Tables, path: Path, depth: int, child: int) -> None:
    rules = tables.rules
    path.chosen[depth + 1] = path.untried[depth]
    move = child + IDLE
    if move == IDLE:
        return
    _play(rules, path, move, rules.sources, rules.targets)
    word = 0
    while word < rules.words:
        kept = path.blocked[depth * rules.words + word] & rules.keeps[move * rules.words + word]
        path.blocked[(depth + 1) * rules.words + word] = kept | rules.blocks[move * rules.words + word]
        word += 1


def _leave(tables: Tables, path: Path, depth: int) -> None:
    move = path.nodes[path.chosen[depth + 1] + MOVE]
    if move != IDLE:
        _play(tables.rules, path, move, tables.rules.targets, tables.rules.sources)


def _is_found(tables: Tables, path: Path) -> bool:
    """A walk is one step longer than any plan within the limit, so only a goal sinks to its end."""
    return True


search = depth_first.search_of(depth_first.Tree(_expand, _next_child, _enter, _leave, _is_found))
