import subprocess
import sys
from fractions import Fraction

import pytest

from vcdim.bounds.interval_arithmetic import log, working
from vcdim.bounds.inversions import Binomial, Hypergeometric, exact_tail, log_tail

FORK = """
import os, signal, sys, threading
import flint, vcdim

inside, forked = threading.Event(), threading.Event()

def slow(points):
    inside.set()
    forked.wait()
    return points + 1

precision = flint.ctx.prec
other = threading.Thread(target=vcdim.sample_size, args=(slow, 0.1, 0.1))
other.start()
inside.wait()
if (child := os.fork()) == 0:
    signal.alarm(20)
    os._exit((vcdim.sample_size("vc:10", 0.05, 0.05).samples, flint.ctx.prec) != (40316, precision))
forked.set()
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.posix
def test_a_process_may_fork_while_another_thread_computes_a_bound():
    assert subprocess.run([sys.executable, "-c", FORK]).returncode == 0


@pytest.mark.parametrize("accuracy", [2, 96])
def test_a_sum_in_whole_numbers_holds_the_exact_tail(accuracy):
    chances = Fraction(1, 3), Fraction(999, 1000), Fraction(1, 10**30)
    for one in Hypergeometric(300, 200, 400), *(Binomial(300, chance) for chance in chances):
        for errors in 0, 1, 30, 99, 100, 199:
            with working(0, 2000):
                exact = log(exact_tail(one, errors))
            with working(300, accuracy):
                found = log_tail(one, errors)
            assert found.overlaps(exact)
            assert accuracy < 96 or found.rad() < 2.0**-70
