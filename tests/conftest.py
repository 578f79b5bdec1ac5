import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from vcdim.cli import run

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

collect_ignore = ["readers/fuzz.py", "formulas/fuzz.py"]  # scripts, which need atheris


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and os.name != "posix":
        pytest.skip("this system is not POSIX")


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Command:
    """Runs `vcdim` in this process."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, *arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *self._capsys.readouterr())

    def error(self, *arguments):
        """The one line that bad input gets."""
        ran = self(*arguments)
        assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1), ran
        return ran.err.strip()


@pytest.fixture
def cli(capsys):
    return Command(capsys)


@pytest.fixture(
    params=[
        pytest.param(name, marks=pytest.mark.kernels)
        for name in ("avx512", "avx512bw", "avx2", "neon", "portable")
    ]
)
def simd(request, monkeypatch):
    """Runs a test once on each set of kernels."""
    from vcdim import _core

    if request.param not in _core.instruction_sets():
        pytest.skip(f"this processor does not run {request.param}")
    monkeypatch.setenv("VCDIM_SIMD", request.param)
    return request.param


@pytest.fixture
def extensions(monkeypatch):
    """Adds the files in tests/extensions to the registries, as if they lay in the package."""
    from vcdim.checking import checkers
    from vcdim.families import named
    from vcdim.measures import dimensions

    for package in named, dimensions, checkers:
        folder = Path(__file__).with_name("extensions") / package.__name__.rpartition(".")[2]
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])


@pytest.fixture
def general_search(monkeypatch):
    """Small tables then take the search that large ones do."""
    monkeypatch.setattr("vcdim.measures.small.MOST_STEPS", 0)
    monkeypatch.setattr("vcdim.measures.dimensions._table_search.MOST_TINY", 0)


@pytest.fixture(autouse=True)
def _test_the_general_search(request):
    if request.path.parent.name in ("search", "symmetry"):
        request.getfixturevalue("general_search")
