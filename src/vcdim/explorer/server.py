"""Serves the page to a browser on this machine, and to nothing else."""

import io
import socket
import sys
import time
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any

from vcdim.core.errors import InputError, option
from vcdim.explorer.session import MOST_BYTES, Session

USUAL_PORT = 8471  # a link then still works after a restart
SECONDS_TO_SEND = 10.0
_LOOPBACK = "127.0.0.1"
_FILES = {
    "/": ("index.html", "text/html"),
    "/explore.js": ("explore.js", "text/javascript"),
    "/explore.css": ("explore.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Server(ThreadingTCPServer):
    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # there it would take a port that is in use

    def __init__(self, session: Session, port: int) -> None:
        self.session = session
        super().__init__((_LOOPBACK, port), _Handler)
        port = self.server_address[1]
        self.address = f"http://{_LOOPBACK}:{port}/"
        suffixes = [f":{port}", *[""] * (port == 80)]
        self.hosts = {name + suffix for name in (_LOOPBACK, "localhost") for suffix in suffixes}

    def server_close(self) -> None:
        self.session.stop()
        super().server_close()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), OSError):  # a page may close at any moment
            super().handle_error(request, client_address)


def listening(session: Session, port: int | None) -> Server:
    """A server on this port. Without one, it takes the usual port or else any that is free."""
    try:
        return Server(session, USUAL_PORT if port is None else port)
    except OSError as error:
        if port is None:
            return listening(session, 0)
        raise InputError(
            f"cannot listen on port {port}: {error.strerror}; choose another with {option('port')}"
        ) from None


class _TimedReader(io.RawIOBase):
    """Reads until a deadline. A socket's own timeout would start again with each byte."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection, self.due = connection, 0.0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if (left := self.due - time.monotonic()) <= 0:
            raise TimeoutError
        self._connection.settimeout(left)
        return self._connection.recv_into(buffer)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or each answer of a drag would wait for an acknowledgement

    def setup(self) -> None:
        super().setup()
        self.rfile.close()
        self._reader = _TimedReader(self.connection)
        self.rfile = io.BufferedReader(self._reader)

    def handle_one_request(self) -> None:
        self._reader.due = time.monotonic() + SECONDS_TO_SEND
        super().handle_one_request()

    def do_GET(self) -> None:
        if not self._is_own():
            self.send_error(HTTPStatus.FORBIDDEN)
        elif found := _FILES.get(self.path.partition("?")[0]):
            self._send(files(__package__).joinpath("page", found[0]).read_bytes(), found[1])
        else:
            self.send_error(HTTPStatus.NOT_FOUND)

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not self._is_own():
            self.send_error(HTTPStatus.FORBIDDEN)
        elif self.path != "/ask":
            self.send_error(HTTPStatus.NOT_FOUND)
        elif self.headers.get_content_type() != "application/json":  # no form can send this type
            self.send_error(HTTPStatus.UNSUPPORTED_MEDIA_TYPE)
        elif not length.isdecimal():
            self.send_error(HTTPStatus.LENGTH_REQUIRED)
        elif len(length) > 9 or int(length) > MOST_BYTES:
            self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        else:
            self._send(self.server.session.answer(self.rfile.read(int(length))), "application/json")

    def _is_own(self) -> bool:
        """Whether the request names this server, and comes from no other site's page. A site can
        point its own name at this machine, so listening on loopback is not enough."""
        host = self.headers.get("Host")
        origin = self.headers.get("Origin", f"http://{host}")
        return host in self.server.hosts and origin == f"http://{host}"

    def _send(self, body: bytes, kind: str) -> None:
        self.connection.settimeout(SECONDS_TO_SEND)
        self.send_response(HTTPStatus.OK)
        described = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": str(len(body))}
        for name, value in (described | _HEADERS).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        """Logs nothing, since a drag sends many requests a second."""
