"""The compiled interpreter of rule trees, against the plain evaluator."""

from array import array
from random import Random

from gridproof.models.errors import InputError
from gridproof.models.rules import tree
from gridproof.models.rules.evaluate import evaluate
from gridproof.runtime.kernels import Compiled
from gridproof.solvers.search import program_kernel
from gridproof.solvers.search.program import assemble, room_for
from tests.drawing import fill_puzzle, seeds
from tests.structures import structured_fill
from tests.support import ground


def test_every_kind_of_node_has_the_evaluators_value():
    run = Compiled(program_kernel.run, "the interpreter")
    kinds = set()
    for seed in seeds(400):
        try:
            problem = ground(*(structured_fill if seed % 2 else fill_puzzle)(seed))
            nodes = list(tree.nodes_of(condition.test for condition in problem.conditions))[:40]
            nodes += [tree.Quotient(node, 3) for node in nodes[:2]]
            program = assemble(nodes, list(problem.values))
        except InputError:
            continue
        kinds.update(map(type, nodes))
        random = Random(seed)
        for _ in range(3):
            board = array("h", [random.randrange(len(problem.values)) for _ in problem.givens])
            tiles = [problem.values[place] for place in board]
            for routine, node in enumerate(nodes):
                assert run(program, routine, board, *room_for(program)) == evaluate(node, tiles), (seed, node)
    assert kinds == set(tree.Node.__args__)
