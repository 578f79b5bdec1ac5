import subprocess
import sys

import pytest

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
