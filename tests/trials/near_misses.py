"""Change one disjunct, constant, sign or cell of a puzzle."""

import ast
import re

from tests import oracle
from tests.drawing import fold

_CELL = re.compile(r"r\dc\d")
_COMPARISONS = [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE]
_OTHER_OPERATORS = {
    ast.Add: [ast.Sub, ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_PAIRS = [("rows", "cols"), ("min", "max"), ("all", "any"), ("a", "b"), ("distinct", "equal")]
_OTHER_NAMES = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_SMALL = [-1, 0, 1]


def _parsed(text):
    return ast.parse(text, mode="eval").body


def _is_cell(node):
    return isinstance(node, ast.Name) and _CELL.fullmatch(node.id)


def _other_constant(node, random, cells):
    if isinstance(node, ast.Constant) and type(node.value) is int:
        return _parsed(str(random.choice([*_SMALL, node.value - 1, node.value + 1])))
    return None


def _other_cell(node, random, cells):
    if _is_cell(node):
        forms = ["{other}"] * 4 + ["{own} + {small}", "2 * {own}", "{small}"]
        words = {"own": node.id, "other": random.choice(cells), "small": random.choice(_SMALL)}
        return _parsed(random.choice(forms).format(**words))
    if isinstance(node, ast.Name) and node.id in _OTHER_NAMES:
        return ast.Name(_OTHER_NAMES[node.id])
    return None


def _other_sign(node, random, cells):
    if _is_cell(node):
        return ast.UnaryOp(ast.USub(), node)
    if isinstance(node, ast.Compare) and type(node.ops[0]) in _COMPARISONS:
        return ast.Compare(node.left, [random.choice(_COMPARISONS)(), *node.ops[1:]], node.comparators)
    if isinstance(node, ast.BinOp | ast.BoolOp) and type(node.op) in _OTHER_OPERATORS:
        return type(node)(**vars(node) | {"op": random.choice(_OTHER_OPERATORS[type(node.op)])()})
    return None


def _one_more_disjunct(node, random, cells):
    """It is mostly about a cell that the test names already."""
    if not isinstance(node, ast.Compare):
        return None
    named = [part.id for part in ast.walk(node) if _is_cell(part)]
    cell = random.choice([*named[:1], *named, random.choice(cells)])
    other = random.choice([*_SMALL, *_SMALL, f"{random.choice(cells)} + {random.choice(_SMALL)}"])
    return ast.BoolOp(ast.Or(), [node, _parsed(f"{cell} == {other}")])


def _one_part_less(node, random, cells):
    if isinstance(node, ast.BinOp):
        return random.choice([node.left, node.right])
    if isinstance(node, ast.BoolOp):
        kept = random.sample(node.values, len(node.values) - 1)
        return ast.BoolOp(node.op, kept) if len(kept) > 1 else kept[0]
    if isinstance(node, ast.List) and node.elts:
        lost = random.choice(node.elts)
        return ast.List([item for item in node.elts if item is not lost])
    return None


_CHANGES = [_other_constant, _other_cell, _other_sign, _one_more_disjunct, _one_part_less]


class _Replacing(ast.NodeTransformer):
    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _changed_text(text, random, cells, changes=_CHANGES):
    root, change = _parsed(text), random.choice(changes)
    nodes = list(ast.walk(root))
    for node in random.sample(nodes, len(nodes)):
        changed = change(node, random, cells)
        if changed is not None:
            return ast.unparse(_Replacing(node, changed).visit(root))
    return text


def _changed_moves(keys, board, random, cells):
    moves = keys["moves"]
    if not isinstance(moves, dict):
        return {"forbid": [random.choice([*oracle.moves_on(keys, board), random.choice(cells)])]}
    name = random.choice(list(moves))
    cycles = [moves[name]] if isinstance(moves[name][0], str) else moves[name]
    at = random.randrange(len(cycles))
    cycle = cycles[at]
    stranger = random.choice([cell for cell in cells if cell not in cycle] or [None])
    changed = random.choice(
        [
            cycle[::-1],
            random.sample(cycle, len(cycle)),
            [*cycle[1:], stranger or cycle[0]],
            [*cycle, stranger] if stranger else cycle,
            cycle[1:] if len(cycle) > 2 else cycle,
        ]
    )
    others = {other: entry for other, entry in moves.items() if other != name}
    choices = [moves | {name: [*cycles[:at], changed, *cycles[at + 1 :]]}] * 3
    return {"moves": random.choice([*choices, others or moves, moves | {"extra": random.sample(cells, 2)}])}


def _changed_tile(rows, random, tiles):
    cells = list(oracle.flat(rows))
    cells[random.choice([at for at, tile in enumerate(cells) if tile != "#"])] = random.choice(tiles)
    return fold(cells, len(rows[0]))


def _attempt(keys, board, random):
    cells = [f"r{r}c{c}" for r, row in enumerate(board, 1) for c, tile in enumerate(row, 1) if tile != "#"]
    tiles = [tile for tile in oracle.flat(board) if tile != "#"]
    parts = ["board", *(key for key in ("values", "guard", "move_cost", "target") if key in keys)]
    parts += ["moves"] * 3 * ("moves" in keys) + ["rules"] * 12 * ("rules" in keys)
    match random.choice(parts):
        case "board":
            return keys, _changed_tile(board, random, [*tiles, *_SMALL])
        case "target":
            return keys | {"target": _changed_tile(keys["target"], random, [*tiles, None])}, board
        case "moves":
            return keys | _changed_moves(keys, board, random, cells), board
        case "rules":
            rules = list(keys["rules"])
            at = random.randrange(len(rules))
            rules[at] = _changed_text(rules[at], random, cells)
            return keys | {"rules": rules}, board
        case key:  # which may name no cell
            changes = [change for change in _CHANGES if change is not _one_more_disjunct]
            return keys | {key: _changed_text(keys[key], random, cells, changes)}, board


def near_miss(keys, board, random):
    """Other keys and another board, which differ from these in one place."""
    while (changed := _attempt(keys, board, random)) == (keys, board):
        pass
    return changed
