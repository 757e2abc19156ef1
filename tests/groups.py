"""Puzzles on one row, from generators of permutation groups. Cells are counted from 1."""

from random import Random

from tests import oracle


def row_puzzle(generators, target, **more):
    moves = {
        "ABCDEF"[place]: [[f"r1c{cell}" for cell in cycle] for cycle in cycles]
        for place, cycles in enumerate(generators)
    }
    return {"moves": moves, "target": [list(target)], **more}


def scrambled(keys, seed):
    random = Random(seed)
    names = list(oracle.moves_on(keys, keys["target"]))
    return [list(oracle.replay(keys, keys["target"], random.choices(names, k=1000 + seed)))]


def drawn(seed):
    """Two small moves, and a shuffle of tiles that may repeat, for a target that may have `?`s."""
    random = Random(seed)
    size = random.randint(4, 7)
    generators = []
    for _ in range(2):
        cells = random.sample(range(1, size + 1), size)
        length = random.choice([2, 2, 3] if size > 5 else [2, size])
        generators.append([cells[at : at + length] for at in range(0, size - length + 1, length)])
    kinds = random.choice([size, size, 3, 2])
    tiles = [1 + place % kinds for place in range(size)]
    target = [None if random.random() < 0.15 else tile for tile in tiles]
    return row_puzzle(generators, target, inverses=random.random() < 0.5), [random.sample(tiles, size)]


M11 = [[range(1, 12)], [(3, 7, 11, 8), (4, 10, 5, 6)]]
M12 = [*M11, [(1, 12), (2, 11), (3, 6), (4, 8), (5, 9), (7, 10)]]
TOPSPIN = [[range(1, 21)], [(1, 4), (2, 3)]]
RINGS = [[range(1, 21)], [(1, *range(21, 25), 6, *range(25, 39))]]

# The 48 stickers that move, eight to a face.
RUBIK = [
    [(1, 3, 8, 6), (2, 5, 7, 4), (9, 33, 25, 17), (10, 34, 26, 18), (11, 35, 27, 19)],
    [(9, 11, 16, 14), (10, 13, 15, 12), (1, 17, 41, 40), (4, 20, 44, 37), (6, 22, 46, 35)],
    [(17, 19, 24, 22), (18, 21, 23, 20), (6, 25, 43, 16), (7, 28, 42, 13), (8, 30, 41, 11)],
    [(25, 27, 32, 30), (26, 29, 31, 28), (3, 38, 43, 19), (5, 36, 45, 21), (8, 33, 48, 24)],
    [(33, 35, 40, 38), (34, 37, 39, 36), (3, 9, 46, 32), (2, 12, 47, 29), (1, 14, 48, 27)],
    [(41, 43, 48, 46), (42, 45, 47, 44), (14, 22, 30, 38), (15, 23, 31, 39), (16, 24, 32, 40)],
]
RUBIK_COLOURS = [1 + sticker // 8 for sticker in range(48)]
