"""The command, and whom and what its server answers."""

import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from vcdim.explorer.scene import Scene
from vcdim.explorer.server import listening
from vcdim.explorer.session import MOST_BYTES, Session

OPEN = '{"page": "one", "serial": 1, "ask": "open"}'


def request(port, path, body=None, **headers):
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        headers = {"Content-Type": "application/json"} | {
            name.replace("_", "-"): value for name, value in headers.items()
        }
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture
def port(server):
    host, number = server.server_address
    assert host == "127.0.0.1"
    return number


def test_it_serves_the_files_of_the_page_and_no_other(port):
    """`make wheel` runs this too, to see that the files are in the wheel."""
    status, page = request(port, "/")
    names = re.findall(r'"(explore\.\w+)"', page)
    assert (status, len(names)) == (200, 2)
    for name in names:
        status, text = request(port, f"/{name}")
        assert (status, "vcdim" in text) == (200, True)
    for path in "/../server.py", "/%2e%2e/server.py", "/page/explore.js", "/ask":
        assert request(port, path)[0] == 404


def test_it_answers_only_its_own_address(port):
    assert request(port, "/ask", OPEN, Host=f"localhost:{port}")[0] == 200
    assert request(port, "/ask", OPEN, Origin=f"http://127.0.0.1:{port}")[0] == 200
    for host in f"other.invalid:{port}", f"127.0.0.1:{port}0", "127.0.0.1", "":
        assert request(port, "/", Host=host)[0] == request(port, "/ask", "", Host=host)[0] == 403
    for origin in "http://other.invalid", "null", f"http://127.0.0.1:{port}0":
        assert request(port, "/ask", "", Origin=origin)[0] == 403
    assert request(port, "/ask", "", Content_Type="text/plain")[0] == 415


def test_a_request_has_a_limit_on_its_size(port):
    assert "scene" in json.loads(request(port, "/ask", OPEN.ljust(MOST_BYTES))[1])
    assert request(port, "/ask", "", Content_Length=str(MOST_BYTES + 1))[0] == 413
    assert request(port, "/ask", "", Content_Length="-1")[0] == 411
    for body in "", "{", "[" * 9000, b'{"page": "\xff"}', OPEN.replace("open", "exit"):
        assert json.loads(request(port, "/ask", body)[1])["error"]


def test_a_request_that_never_ends_is_dropped(port, monkeypatch):
    monkeypatch.setattr("vcdim.explorer.server.SECONDS_TO_SEND", 0.1)
    with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
        connection.sendall(b"POST /ask HTTP/1.1\r\n")
        assert connection.recv(1) == b""


def test_a_port_in_use_is_refused_only_if_it_was_named(port, cli, monkeypatch):
    assert f"cannot listen on port {port}" in cli.error("explore", "--port", port, "--no-browser")
    monkeypatch.setattr("vcdim.explorer.server.USUAL_PORT", port)
    with listening(Session(Scene()), None) as other:
        assert other.server_address[1] != port


def test_bad_input_is_refused_before_it_listens(cli, tmp_path):
    (table := tmp_path / "many.csv").write_text("".join(f"{x},{x * x}\n" for x in range(13)))
    assert "1 to 12 points, not 13" in cli.error("explore", "discs", table)
    assert "needs 1 column of numbers" in cli.error("explore", "rays", table)
    assert "line 1: log(x) is not defined" in cli.error("explore", "{y > a*log(x)}", table)
    assert "not a class on the line" in cli.error("explore", "ising:5")
    assert "past the limit of 65,535" in cli.error("explore", "--port", "70000")
    assert "--columns" in cli.error("explore", "discs", "--columns", "a,b")


@pytest.mark.posix
def test_the_command_prints_its_address_and_starts_from_the_file(tmp_path):
    (table := tmp_path / "points.csv").write_text("name;a;b;c\nP;1,5;7;2\nQ;-3;8;0,25\n")
    arguments = "explore", "discs", table, "--columns", "c,a", "--port", "0", "--no-browser"
    command = [sys.executable, "-m", "vcdim", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1])
            scene = json.loads(request(port, "/ask", OPEN)[1])["scene"]
        finally:
            process.send_signal(signal.SIGTERM)
    assert (scene["class"], scene["points"]) == ("discs", [["2", "1.5"], ["0.25", "-3"]])
    assert process.returncode == 0
