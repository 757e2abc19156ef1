"""What the reductions say of puzzles that were drawn with none of them in mind."""

from gridproof.models.reductions.arguments import by_counting, by_parity, lower_bound
from gridproof.models.reductions.classes import merge_classes
from gridproof.models.reductions.parity import length_parity
from tests import oracle
from tests.drawing import fill_puzzle, move_puzzle
from tests.models.draws import draws, solvable


def test_arguments_about_moves_are_true():
    some = draws(move_puzzle, 200)
    for draw in solvable(some):
        assert by_parity(draw.problem) is None, draw
        assert lower_bound(draw.problem).cost <= draw.optimum, draw
        assert length_parity(draw.problem) in (None, draw.optimum % 2), draw
    obstructed = [draw for draw in some if by_counting(draw.problem)]
    for draw in obstructed:
        assert not draw.finished_boards, draw
    assert len(solvable(some)) >= 120
    assert sum(1 for draw in solvable(some) if length_parity(draw.problem) is not None) >= 10
    assert len(obstructed) >= 5


def test_classes_keep_the_optimum():
    reached = 0
    for draw in draws(move_puzzle, 200):
        merged = merge_classes(draw.problem).start
        if merged != draw.problem.start:
            assert oracle.nearest_goals(draw.keys, draw.problem.rows(merged))[0] == draw.optimum, draw
            reached += 1
    assert reached >= 20


def test_arguments_about_fills_are_true():
    obstructed = [draw for draw in draws(fill_puzzle, 400) if by_counting(draw.problem)]
    for draw in obstructed:
        assert not draw.finished_boards, draw
    assert len(obstructed) >= 40
