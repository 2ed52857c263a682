"""`suchas serve`."""

from __future__ import annotations

import logging
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from suchas.cli.output import note
from suchas.cli.progress import show_progress
from suchas.cli.query_options import from_option
from suchas.cli.web_options import web_options
from suchas.errors import SuchasError
from suchas.export.atomic import check_writable

if TYPE_CHECKING:
    from suchas.sources.web.settings import WebSettings

HOST = "127.0.0.1"
PORT = 8765
REVIEW = "suchas-review.jsonl"


@click.command("serve")
@from_option("the app offers the demo and the web")
@click.option("--wiki", default="", metavar="CODE|URL|DUMP", help="The wiki for categories. Default: any Wikipedia.")
@click.option(
    "--review",
    type=click.Path(dir_okay=False, path_type=Path),
    default=REVIEW,
    show_default=True,
    help="Where the table and the decisions are saved. Later queries go beside it, numbered.",
)
@click.option("--model", metavar="FILE", help='A ranker made by "suchas train".')
@click.option("--port", type=click.IntRange(0, 65535), metavar="N", help=f"Default: {PORT}, or else any free port.")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
@web_options
def command(
    *,
    sources: tuple[str, ...],
    wiki: str,
    review: Path,
    model: str | None,
    port: int | None,
    no_browser: bool,
    web: WebSettings,
) -> None:
    """Review and correct results in the browser.

    \b
      suchas serve
      suchas serve --from my.index --review countries.jsonl

    Only this machine can reach the app. Each decision is saved at once; run the same command again to resume.
    """
    import waitress

    from suchas.api.category import check_wiki
    from suchas.app.folder import ReviewFolder
    from suchas.app.runner import Runner
    from suchas.app.server import create_app
    from suchas.app.session import Session
    from suchas.review.file import DamagedReviewError, read_review

    review = review.expanduser()
    check_writable(review)
    if review.exists():
        with suppress(DamagedReviewError):  # the page names the line, and offers to recover the rest
            read_review(review)
    listener = _listen(port)
    with show_progress() as progress:
        if wiki:
            check_wiki(wiki, web, progress)
        runner = Runner(sources, wiki=wiki, model=model, web=web, progress=progress)
    session = Session(runner, ReviewFolder(review, resume_any=review == Path(REVIEW)))
    resumed = session.resume()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever a page loads its modules at once
    server = waitress.create_server(create_app(session), sockets=[listener])
    address = f"http://{HOST}:{listener.getsockname()[1]}/"
    note(f"Resuming {resumed}." if resumed else f"The next review will be saved to {session.folder.new_path()}.")
    click.echo(f"suchas is at {address} (Ctrl-C stops it)")
    if sys.stdout.isatty() and not no_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.run()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, PORT))
    try:
        return socket.create_server((HOST, port or 0))
    except OSError as error:
        raise SuchasError(f"Port {port} is taken or not allowed. Choose another, or leave --port out.") from error
