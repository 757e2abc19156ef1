"""Small thresholds, under which a puzzle that brute force can solve reaches the later phases of a method."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from gridproof.models.cnf import board_steps, formula, numbers, term_steps
from gridproof.models.cpsat import fill_model
from gridproof.models.cpsat import rules as cpsat_rules
from gridproof.solvers.backends import horizons
from gridproof.solvers.census import layers, ranked
from gridproof.solvers.fill import backtrack, enumeration
from gridproof.solvers.fill.sets import engines as set_engines
from gridproof.solvers.fill.sums import counter, local
from gridproof.solvers.moves.exact import board_store, dijkstra, estimates, pattern_search
from gridproof.solvers.schedule import runner, shares
from gridproof.solvers.search import depth_first

ALWAYS = [
    (enumeration, "_LEAST_DIGITS", 0),
    (set_engines, "_LEAST_BLANKS", 0),
    (estimates, "TABLE_SIZES", (36, 216)),
]
# Each of these is lowered for most draws. The others keep the way that small puzzles usually go.
MOSTLY = [
    # Rounds of a few nodes, so that threads start, and bounds fall in the midst of a search.
    (depth_first, "BRIEF", 2),
    (enumeration, "_FILLS_AT_ONCE", 3),
    (counter, "_FILLS_AT_ONCE", 3),
    (depth_first, "ROUND", 40),
    (pattern_search, "_SUBTREES_A_CORE", 3),
    (dijkstra, "_MOVES_AT_ONCE", 50),
    (board_store, "_FIRST_CAPACITY", 2),
    # The searches in Python soon make way for the compiled ones.
    (counter, "_NODES_INTERPRETED", 4),
    (ranked, "MOST_INTERPRETED", 0),
    (layers, "MOST_INTERPRETED", 0),
    (pattern_search, "_NODES_BEFORE_TABLES", 5),
    (runner, "_SECONDS_TO_LOAD", 0),
    (runner, "_SECONDS_BEFORE_COMPILING", 0),
    (shares, "LEAST_TURN", 1e-5),
    # Doubt whether there is an answer comes early.
    (horizons, "_FAILURES_BEFORE_DOUBT", 1),
    (local, "_SWAPS_AT_FIRST", 1),
    (local, "_HINT_ROUND", 1),
]
# These switch to the way for wide numbers, which is then to get about as many draws as the usual one.
SOMETIMES = [
    (backtrack, "_MOST_LISTED", 3),
    (backtrack, "_MOST_TRIED_IN_TURN", 2),
    (board_steps, "_MOST_TABLE_VALUES", 2),
    (formula, "_MOST_PAIRWISE", 5),
    (numbers, "_MOST_PAIRS", 4),
    (numbers, "_MOST_RESIDUES", 1),
    (term_steps, "_MOST_UNARY_CLAUSES", 0),
    (term_steps, "_MOST_CASES", 2),
    (cpsat_rules, "_MOST_LISTED", 2),
    (fill_model, "_MOST_LISTED", 3),
    (fill_model.FillModel, "brief_styles", []),
    (fill_model, "_LEAST_BLANKS_FOR_DIVING", 0),
]


@contextmanager
def lowered(random):
    """Within the block, a drawn choice of the thresholds is small."""
    chosen = [*ALWAYS]
    chosen += [each for each in MOSTLY if random.random() < 0.85]
    chosen += [each for each in SOMETIMES if random.random() < 0.3]
    with ExitStack() as patches:
        for owner, name, value in chosen:
            patches.enter_context(patch.object(owner, name, value))
        estimates._stages.cache_clear()
        patches.callback(estimates._stages.cache_clear)
        yield
