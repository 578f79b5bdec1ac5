from contextlib import suppress
from threading import Thread
from typing import Any

import click

from vcdim.cli.options import reading_options
from vcdim.cli.output import show_notes
from vcdim.core.lazy import lazy_imports

with lazy_imports():
    import webbrowser

    from vcdim.core.arguments import whole_number
    from vcdim.explorer.scene import first_scene
    from vcdim.explorer.server import listening
    from vcdim.explorer.session import Session
    from vcdim.readers.options import ReadOptions


@click.command("explore")
@click.argument("hypothesis_class", metavar="[CLASS]", required=False)
@click.argument("points", metavar="[FILE]", required=False)
@reading_options
@click.option("--port", metavar="N", help="8471 by default, if it is free; 0 takes any free port.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def command(
    hypothesis_class: str | None,
    points: str | None,
    port: str | None,
    no_browser: bool,
    **reading: Any,
) -> int:
    """Open a page on which to drag points, flip their labels, and see what a class can do.

    CLASS is a class on the line or in the plane, or a formula. FILE is a table of up to 12 points
    to start from. Only this machine can reach the page.
    """
    number = None if port is None else whole_number(port, "the port", 0, 65535)
    scene, notes = first_scene(hypothesis_class, points, ReadOptions.checked(reading))
    with listening(Session(scene), number) as server, suppress(KeyboardInterrupt):
        click.echo(f"The page is at {server.address} until you press Ctrl-C.")
        show_notes(notes)
        if not no_browser:  # a browser in the terminal would not return until it is closed
            Thread(target=webbrowser.open, args=(server.address,), daemon=True).start()
        server.serve_forever()
    return 0
