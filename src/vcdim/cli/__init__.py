"""The `vcdim` command. Each subcommand is the `command` of the module with its name."""

import gc
import os
import sys
import warnings
from importlib import import_module
from typing import NoReturn

import click

from vcdim.cli.process import prepare_signals, prepare_streams
from vcdim.core.errors import InputError, on_command_line, unknown
from vcdim.core.lazy import lazy_imports
from vcdim.version import __version__

with lazy_imports():
    from vcdim.results.base import printable

COMMANDS = (
    "dimension",
    "growth",
    "count",
    "explore",
    "shattered",
    "rademacher",
    "profile",
    "census",
    "sample-size",
    "bound",
    "assess",
    "certify",
    "hadamard",
    "records",
    "reproduce",
    "verify",
    "classes",
)


class _LazyGroup(click.Group):
    """Imports only the subcommand that runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise unknown("command", cmd_name, COMMANDS)
        command: click.Command = import_module(f"vcdim.cli.{cmd_name.replace('-', '_')}").command
        return command


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="vcdim %(version)s")
def _vcdim() -> None:
    """How much can a family of classifiers express, and how much data does that call for?"""


def main() -> NoReturn:
    prepare_streams()
    prepare_signals()
    # Importing makes many objects and no garbage, and the system frees them all at exit. Looking
    # for cycles among them would take a tenth of a short command.
    gc.set_threshold(100_000)
    # Beautiful Soup decodes our text. Its optional CSS engine would double a short command's time.
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package is not installed")
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Runs the command and returns its exit status."""
    if sys.stdout is None:
        return _fail("cannot write the result: standard output is closed", 2)
    spelling = on_command_line.set(True)
    try:
        with _vcdim.make_context("vcdim", arguments or ["--help"]) as context:
            return int(_vcdim.invoke(context) or 0)
    except click.exceptions.Exit as early:
        return early.exit_code
    except click.ClickException as error:
        return _fail(error.format_message(), 2)
    except InputError as error:
        return _fail(str(error), 2)
    except MemoryError:
        return _fail("the input does not fit in memory", 2)
    except KeyboardInterrupt:
        return _fail("interrupted before there was an answer", 130)
    except BrokenPipeError:
        _discard_output()
        return 141
    except OSError as error:
        _discard_output()
        return _fail(f"{error.filename or 'cannot write the result'}: {error.strerror}", 2)
    finally:
        on_command_line.reset(spelling)


def _discard_output() -> None:
    """Drops output that cannot be written, or Python would complain again at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _fail(message: str, status: int) -> int:
    click.echo(f"vcdim: {printable(' '.join(message.splitlines()))}", err=True)
    return status
