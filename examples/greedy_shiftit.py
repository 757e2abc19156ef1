"""A wrong solution to Shift It, for `gridproof judge` to catch.

It plays whichever shift puts most tiles in their places, and stops when none helps. That sorts a board that
is a move or two from sorted, and hardly any other.
"""

import sys

Board = list[list[str]]


def shifted(board: Board, letter: str, line: int) -> Board:
    rows = [list(row) for row in (board if letter in "LR" else zip(*board))]
    cut = 1 if letter in "LU" else -1
    rows[line] = rows[line][cut:] + rows[line][:cut]
    return rows if letter in "LR" else [list(row) for row in zip(*rows)]


def in_place(board: Board) -> int:
    tiles = [tile for row in board for tile in row]
    goal = sorted(tiles, key=lambda tile: (len(tile), tile))
    return sum(tile == wanted for tile, wanted in zip(tiles, goal))


def main() -> None:
    lines = [line.strip() for line in sys.stdin if line.strip()]
    board = [line.split() if " " in line else list(line) for line in lines]
    moves = [(letter, line) for letter in "LRUD" for line in range(len(board))]
    plan = []
    while True:
        letter, line = max(moves, key=lambda move: in_place(shifted(board, *move)))
        if in_place(shifted(board, letter, line)) <= in_place(board):
            break
        board = shifted(board, letter, line)
        plan.append(f"{letter}{line + 1}")
    print(len(plan), *plan, sep="\n")


if __name__ == "__main__":
    main()
