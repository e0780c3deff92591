"""Linear programs in a process that uses HiGHS for other things too."""

import pytest
from support import python

SCRIPT = """
import highspy
from metricfair_sym.tactics.highs import new_solver

theirs = highspy.Highs()
theirs.setOptionValue("output_flag", False)
theirs.setOptionValue("threads", 3)
for solver in theirs, new_solver():
    solver.addVar(0, 1)
    solver.run()
    print(solver.getModelStatus().name)
"""


@pytest.mark.slow
def test_a_pool_of_threads_that_is_already_running_is_used():
    assert python("-c", SCRIPT).stdout.split() == ["kOptimal", "kOptimal"]
