"""Choose among the proposed readings of one text, or refuse to.

These are the objections to a reading:

- it leaves out something that could be tiles (each such thing is an objection of its own);
- it takes for tiles what looks like a title or labels;
- it has a fault: its rows are uneven, or a field is no tile;
- it is not square, though nothing says that it should not be.

A reading loses to one that has only some of its objections. No objection outweighs another. So a reading that
drops a row cannot win by being square or free of faults: its rival stays, and the user is told.
"""

from collections.abc import Hashable, Iterable, Sequence

from gridproof.io.reader.proposals import Doubt, Expected, Proposal, a_board, extent, two_readings
from gridproof.models.errors import InputError
from gridproof.models.shape import MAX_SIDE, Shape

_ODD, _FAULTY, _OBLONG = "odd", "faulty", "oblong"


def _objections(reading: Proposal, expected: Expected) -> frozenset[Hashable]:
    objections: set[Hashable] = {note for note in reading.notes if note.doubt is Doubt.REAL}
    if reading.is_odd:
        objections.add(_ODD)
    if reading.fault:
        return frozenset({*objections, _FAULTY})
    fields = {field for line in reading.lines for field in line.fields}
    if not all(map(expected.is_tile, fields)):
        objections.add(_FAULTY)
    height, width = extent(reading.lines)
    if height != width and not reading.is_sized and not expected.size:
        objections.add(_OBLONG)
    return frozenset(objections)


def _distinct(readings: Iterable[Proposal]) -> list[Proposal]:
    """The first of those that give the same board."""
    distinct: list[Proposal] = []
    boards = []
    for reading in readings:
        board = [line.fields for line in reading.lines]
        if reading.fault or board not in boards:
            distinct.append(reading)
        if not reading.fault:
            boards.append(board)
    return distinct


def _may_fit(reading: Proposal, expected: Expected) -> bool:
    """Whether the puzzle may take a board of this shape. Uneven rows have none, unless a size says so."""
    if reading.fault:
        return expected.size is None and max(extent(reading.lines)) <= MAX_SIDE
    return expected.size is not None or expected.takes_shape(Shape(*extent(reading.lines)))


def _description(reading: Proposal, rival: Proposal) -> str:
    if reading.format != "grid":
        return f"{a_board(reading.lines)} in the {reading.format} format"
    subjects = dict.fromkeys(
        note.subject for note in reading.notes if note.subject and note not in rival.notes
    )
    if reading.is_sized:
        subjects["a size line"] = None
    return f"{a_board(reading.lines)} with {' and '.join(subjects)}" if subjects else a_board(reading.lines)


def _doubt(readings: Sequence[Proposal]) -> InputError:
    one, other, *_ = sorted(readings, key=lambda reading: len(reading.notes))
    differing = [note.line for note in set(one.notes) ^ set(other.notes)]
    line = min(differing, default=min(one.lines[0].number, other.lines[0].number))
    if one.format != other.format:
        flag = f"--format {one.format}|{other.format}"
    elif extent(one.lines) == extent(other.lines):
        flag = "a '.' for each blank"
    else:
        flag = "--size"
    return two_readings(line, _description(one, other), _description(other, one), flag)


def _winner(readings: list[Proposal], expected: Expected) -> Proposal:
    judged = [(reading, _objections(reading, expected)) for reading in readings]
    if all(objections for _, objections in judged):  # only then is the puzzle's slow test worth making
        judged = [pair for pair in judged if _may_fit(pair[0], expected)] or judged
    best = [(reading, own) for reading, own in judged if not any(other < own for _, other in judged)]

    faulty = [reading for reading, objections in best if _FAULTY in objections]
    if faulty:  # the fault of the tidiest tells the most
        return min(faulty, key=lambda reading: (reading.fault is not None, len(reading.lines)))
    if len(best) > 1:
        raise _doubt([reading for reading, _ in best])
    [(winner, _)] = best
    return winner


def choose(readings: Iterable[Proposal], expected: Expected) -> Proposal:
    """The one rectangle that the text can be. Its fields are still to be checked, and may be no tiles."""
    rivals = _distinct(readings)
    winner = rivals[0] if len(rivals) == 1 else _winner(rivals, expected)
    if winner.fault:
        raise winner.fault
    return winner
