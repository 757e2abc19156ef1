"""The compiled enumeration, on puzzles that are large enough for `auto` to give it several threads."""

import pytest

import gridproof

DIGITS = {"size": 2, "values": "range(10)"}


@pytest.mark.parametrize("workers", [1, 2, 3, 8])
def test_the_best_fills_are_found_on_any_number_of_workers(workers):
    greatest = gridproof.Puzzle(**DIGITS, rules=["r1c1 >= 0"], maximize="sum(cells)")
    result = gridproof.solve(greatest, unique=True, workers=workers)
    assert (result.status, result.cost, result.unique) == ("optimal", 4 * 9, True)
    assert gridproof.check(greatest, ". .\n. .", "9 9\n9 8", workers=workers).verdict == "valid"

    rules = ["distinct(cells)", "r2c2 * r2c1 == r1c2 + r1c1", "is_prime(sum(cols[1]))"]
    least = gridproof.solve(gridproof.Puzzle(**DIGITS, rules=rules), least=True, workers=workers)
    assert least.board == [[1, 5], [3, 2]]


def test_the_published_number_of_heterosquares():
    """There are 3,120 up to the eight symmetries."""
    rules = ["distinct(cells)", "distinct(sum(line) for line in lines)"]
    assert gridproof.count(gridproof.Puzzle(size=3, values="range(1, 10)", rules=rules)).count == 8 * 3120
