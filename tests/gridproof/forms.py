"""The ways in which people write a board, and what comes along when they paste it."""

import csv
import io
import json
import pprint

import numpy

from gridproof.models.shape import Shape


def cells(rows, blank):
    return [[blank if tile is None else str(tile) for tile in row] for row in rows]


def joined(rows, gap, blank=".", before="", after=""):
    return "".join(before + gap.join(row) + after + "\n" for row in cells(rows, blank))


def as_csv(rows, **options):
    csv.writer(text := io.StringIO(), **options).writerows(rows)
    return text.getvalue()


def ruled(rows, corner, dash, bar):
    ruler = corner + (dash * 4 + corner) * len(rows[0]) + "\n"
    return ruler + "".join(
        bar + "".join(f"{cell:^4}{bar}" for cell in row) + "\n" + ruler for row in cells(rows, "")
    )


def markdown(head, rows, ruler="---"):
    return joined([head, [ruler] * len(head), *rows], " | ", "", "| ", " |")


def lettered(rows):
    return [chr(ord("A") + at) for at in range(len(rows[0]))]


def labelled(rows):
    return [[None, *lettered(rows)], *([at, *row] for at, row in enumerate(rows, 1))]


def zeros(rows):
    return numpy.array([[tile or 0 for tile in row] for row in rows])


def saved_by_numpy(rows):
    numpy.savetxt(text := io.StringIO(), zeros(rows))
    return text.getvalue()


FORMS = {
    "spaces": lambda b: joined(b, " "),
    "indented": lambda b: joined(b, "   ", "_", "\t"),
    "no-break spaces": lambda b: joined(b, "\xa0", "?"),
    "size line": lambda b: f"{len(b)}\n" + joined(b, " ", "0"),
    "size as text": lambda b: f"{len(b)}x{len(b)}\n" + joined(b, " ", "*"),
    "csv": as_csv,
    "quoted csv": lambda b: as_csv(b, quoting=csv.QUOTE_ALL),
    "excel's hint": lambda b: "sep=;\r\n" + as_csv(b, delimiter=";"),
    "decimal commas": lambda b: as_csv([[t and f"{t},0" for t in row] for row in b], delimiter=";"),
    "decimal commas in tabs": lambda b: as_csv([[t and f"{t},00" for t in row] for row in b], delimiter="\t"),
    "exponents": lambda b: as_csv([[t and f"{t:.2E}" for t in row] for row in b]),
    "padded title": lambda b: as_csv([["My own puzzle"] + [None] * (len(b) - 1), [None] * len(b), *b]),
    "empty last rows": lambda b: as_csv([*b, [None] * len(b), [None] * len(b)]),
    "trailing commas": lambda b: joined(b, ", ", ".", after=","),
    "tabs": lambda b: joined(b, "\t", ""),
    "stripped tabs": lambda b: "\n".join(line.rstrip() for line in joined(b, "\t", "").split("\n")),
    "commas and tabs": lambda b: joined(b, ",\t"),
    "bars": lambda b: joined(b, "|", ""),
    "labels": lambda b: as_csv(labelled(b)),
    "chess labels": lambda b: "  " + " ".join(lettered(b)) + "\n" + joined(labelled(b)[1:], " "),
    "pandas": lambda b: (
        " ".join(map(str, range(len(b)))) + "\n" + joined([[i, *r] for i, r in enumerate(b)], " ")
    ),
    "numbered": lambda b: joined([[f"{at}.", *row] for at, row in enumerate(b, 1)], " "),
    "named rows": lambda b: joined([[f"Row {at}:", *row] for at, row in enumerate(b, 1)], " "),
    "markdown": lambda b: markdown(b[0], b[1:]),
    "markdown, lettered": lambda b: markdown(lettered(b), b, ":-:"),
    "markdown, labelled": lambda b: markdown(labelled(b)[0], labelled(b)[1:]),
    "markdown, empty head": lambda b: markdown([None] * len(b), b),
    "markdown, short ruler": lambda b: markdown(b[0], b[1:], "-"),
    "markdown, bold": lambda b: markdown(b[0], [[t and f"**{t}**" for t in row] for row in b[1:]]),
    "ascii": lambda b: ruled(b, "+", "-", "|"),
    "underscores": lambda b: ruled(b, "|", "_", "|"),
    "box drawing": lambda b: ruled(b, "┼", "─", "│"),
    "bracketed cells": lambda b: joined(b, "][", " ", "[", "]"),
    "slashes": lambda b: " / ".join(joined(b, " ").splitlines()),
    "semicolons in a line": lambda b: "; ".join(joined(b, " ").splitlines()),
    "latex in a line": lambda b: (
        "$\\begin{matrix}" + " \\\\ ".join(joined(b, "&").split()) + "\\end{matrix}$"
    ),
    "named": lambda b: "Board: " + joined(b, " "),
    "matlab's print": lambda b: "A =\n\n" + joined(b, "    ", "0"),
    "parentheses": lambda b: joined(b, " ", "0", "(", ")"),
    "bullets": lambda b: joined(b, ", ", "0", "- "),
    "yaml": lambda b: joined(b, ", ", "null", "- [", "]"),
    "java": lambda b: "int[][] a = new int[][]{" + joined(b, ",", "0", "{", "},") + "};",
    "python, used": lambda b: f"b: list[list[int]] = {b}\nsolve(b)",
    "latex": lambda b: "\\begin{array}{ccc}\n" + joined(b, " & ", "", after=" \\\\") + "\\end{array}",
    "json": json.dumps,
    "json, indented": lambda b: json.dumps(b, indent=2),
    "json after a size": lambda b: f"{len(b)}\n{json.dumps(b)}",
    "json object": lambda b: json.dumps({"index": 3, "board": b}, indent=1),
    "json rows": lambda b: "\n".join(map(json.dumps, b)),
    "python": lambda b: "board = " + pprint.pformat(b, width=24),
    "python tuples": lambda b: repr(tuple(map(tuple, b))),
    "python, flat": lambda b: repr([tile for row in b for tile in row]),
    "python, typed": lambda b: ">>> b = " + pprint.pformat(b, width=24).replace("\n", "\n... "),
    "python, printed": lambda b: f">>> import pprint\n>>> pprint.pp(b[0])\n{b}\n>>> ",
    "python string": lambda b: repr(joined(b, " ")),
    "python lines": lambda b: repr(joined(b, " ").splitlines()),
    "triple quotes": lambda b: f'board = """\n{joined(b, " ")}"""',
    "numpy": lambda b: str(zeros(b)),
    "numpy floats": lambda b: repr(zeros(b).astype("float32")),
    "numpy scalars": lambda b: repr([list(row) for row in zeros(b)]),
    "numpy's file": saved_by_numpy,
    "ipython": lambda b: f"In [3]: b\nOut[3]: \n{zeros(b)!r}",
    "matlab": lambda b: "A = [" + "; ".join(joined(b, " ", "0").splitlines()) + "];",
    "minizinc": lambda b: f"n = {len(b)};\nstart = [|\n" + joined(b, ", ", "_", after="|").rstrip() + "];",
    "minizinc, flat": lambda b: (
        f"% start\nq = array2d(1..n, 1..n, [{', '.join(joined(b, ' ', '0').split())}]);"
    ),
    "r": lambda b: (
        joined([[" ", *(f"[,{at}]" for at in range(1, len(b) + 1))]], " ")
        + joined([[f"[{at},]", *row] for at, row in enumerate(b, 1)], "  ", "NA")
    ),
    "r's csv": lambda b: (
        joined([['""', *(f'"V{at}"' for at in range(1, len(b) + 1))]], ",")
        + joined([[f'"{at}"', *row] for at, row in enumerate(b, 1)], ",", "NA")
    ),
    "blanks and trailing commas": lambda b: joined(b, ",", "", after=","),
    "c": lambda b: f"int a[{len(b)}][{len(b)}] = {{\n" + joined(b, ", ", "0", "  {", "},") + "};",
}
WRAPPINGS = {
    "bare": lambda text: text,
    "title": lambda text: f"Puzzle of the week, by a friend\n\n{text}",
    "underlined": lambda text: f"Board\n=====\n{text}",
    "one word": lambda text: f"input\n{text}",
    "heading": lambda text: f"## Example 2\n```text\n{text}\n```\n",
    "forum": lambda text: (
        f"Can anyone solve this one?\n[code]{text}[/code]\n[Edit] Thanks!\n(from a book, page 4)"
    ),
    "quoted": lambda text: "".join(f"> {line}\n" for line in text.splitlines()),
    "comments": lambda text: f"# 2026-01-05\n// from a book, page 4\n{text}\n#end",
    "windows": lambda text: "\ufeff" + "\r\n\r\n".join(text.splitlines()) + "\r\n\x1a",
}


def drawn(random, side, blanks):
    """No row or column is all blank, so that every form can tell its shape. The top tile is given."""
    tiles = Shape(side, side).fold(random.sample(range(1, side * side + 1), side * side))
    return [
        [
            None if blanks and c not in (r, side - 1) and random.random() < 0.4 and tile < side**2 else tile
            for c, tile in enumerate(row)
        ]
        for r, row in enumerate(tiles)
    ]
