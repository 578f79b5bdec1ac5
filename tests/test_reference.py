"""Each public name documents its parameters, and has an example, which runs as a doctest."""

import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest

import vcdim
from vcdim import estimators
from vcdim.bounds import de_mello

ROOT = Path(__file__).parents[1]
PUBLIC = {
    f"{module.__name__}.{name}": getattr(module, name)
    for module in (vcdim, estimators, de_mello)
    for name in module.__all__
    if name != "__version__"
}


def documented_fields(result):
    source = "".join(
        inspect.getsource(base) for base in result.__mro__ if base.__module__.startswith("vcdim")
    )
    return set(re.findall(r'^    (\w+): .*\n(?:    [ )].*\n)*    """', source, re.MULTILINE))


@pytest.mark.parametrize("name", PUBLIC)
def test_it_has_its_parameters_and_an_example(name):
    public = PUBLIC[name]
    assert ">>> " in public.__doc__
    if inspect.isfunction(public):
        documented = re.findall(r"^\s+\**(\w+): ", public.__doc__, re.MULTILINE)
        assert documented == list(inspect.signature(public).parameters)
    elif dataclasses.is_dataclass(public):
        assert {one.name for one in dataclasses.fields(public)} <= documented_fields(public)
    elif hasattr(public, "_fields"):
        assert set(public._fields) <= documented_fields(public)


def test_the_reference_lists_every_name():
    pages = "".join(page.read_text(encoding="utf-8") for page in ROOT.glob("docs/api/*.md"))
    listed = set(re.findall(r"^::: (\S+)", pages, re.MULTILINE))
    assert {name for name in PUBLIC if name.rpartition(".")[0] not in listed} <= listed


def test_one_version_everywhere(cli):
    assert json.loads(vcdim.dimension("rays").to_json())["version"] == vcdim.__version__
    assert cli("--version").out == f"vcdim {vcdim.__version__}\n"
    assert f"\nversion: {vcdim.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
