"""./dev on a machine with no conda tool, against a local stand-in for micromamba's releases."""

import hashlib
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from .support import ROOT, run

pytestmark = pytest.mark.release_only

TOOLS = "bash cat chmod cksum curl cut dirname mkdir mv rm sha256sum tail touch uname"

# Makes an environment that holds one program, `greet`.
CREATOR = b"""#!/bin/sh
echo "${0##*/} $*" >>"$HOME/calls"
if [ -e "$HOME/unsolvable" ]; then echo "nothing provides gxx"; exit 1; fi
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin"
printf '#!/bin/sh\\necho hello\\n' >"$2/bin/greet"
chmod +x "$2/bin/greet"
"""


class Releases(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if self.path.startswith("/releases/"):  # the real one redirects too
            self.send_response(302)
            self.send_header("Location", "/asset")
            self.end_headers()
            return
        self.send_response(server.status)
        if server.length:
            self.send_header("Content-Length", str(server.length))
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


class Machine:
    def __init__(self, home, server):
        self.home, self.server, self.cache = home, server, home / ".cache/dtplan"
        self.script = home / "checkout/scripts/environment.sh"
        for name in ("dev", "scripts/environment.sh", "environment.yml", "tests/environment.yml"):
            (home / "checkout" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, home / "checkout" / name)
        (home / "bin").mkdir()
        for tool in TOOLS.split():
            (home / "bin" / tool).symlink_to(shutil.which(tool))
        self.serve()

    def serve(self, body=CREATOR, status=200, length=None):
        self.server.body, self.server.status, self.server.length = body, status, length

    def pin_the_stand_in(self):
        """Nothing but an edit changes the checksum."""
        digest = hashlib.sha256(CREATOR).hexdigest()
        self.script.write_text(re.sub(r"(?<=micromamba_sha256=)\w{64}", digest, self.script.read_text()))

    def dev(self, expect=0):
        mirror = f"http://127.0.0.1:{self.server.server_port}/releases/"
        env = {"HOME": str(self.home), "PATH": str(self.home / "bin"), "DTPLAN_MICROMAMBA_MIRROR": mirror}
        return run(self.home / "checkout/dev", "run", "greet", env=env, expect=expect)

    def calls(self):
        return (self.home / "calls").read_text().splitlines()

    def assert_refuses(self, message):
        assert message in self.dev(expect=2).stderr
        assert list(self.cache.iterdir()) == []
        assert not (self.home / "calls").exists()


@pytest.fixture
def machine(tmp_path):
    with HTTPServer(("127.0.0.1", 0), Releases) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield Machine(tmp_path / "my home", server)
        finally:
            server.shutdown()


def test_micromamba_is_downloaded_once_and_creates_each_environment_once(machine):
    machine.pin_the_stand_in()
    assert machine.dev().stdout == "hello\n"
    again = machine.dev()
    assert (again.stdout, again.stderr) == ("hello\n", "")
    release = re.search(r"micromamba_release=(\S+)", machine.script.read_text())[1]
    assert machine.server.requests == [f"/releases/{release}/micromamba-linux-64", "/asset"]
    assert [call.split()[-1] for call in machine.calls()] == ["environment.yml", "tests/environment.yml"]
    assert all(f"create --root-prefix {machine.cache}/" in call for call in machine.calls())


def test_a_wrong_checksum_is_never_run(machine):
    machine.assert_refuses("wrong checksum")


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({"status": 404}, "could not download micromamba"),
        ({"body": CREATOR[:60], "length": len(CREATOR)}, "could not download micromamba"),
        ({"body": CREATOR[:60]}, "wrong checksum"),
    ],
    ids=["not found", "cut short", "cut short with no length"],
)
def test_a_bad_download_leaves_nothing_and_the_next_run_recovers(machine, answer, message):
    machine.pin_the_stand_in()
    machine.serve(**answer)
    machine.assert_refuses(message)
    machine.serve()
    assert machine.dev().stdout == "hello\n"


def test_a_machine_without_curl_is_told_what_to_install(machine):
    (machine.home / "bin/curl").unlink()
    machine.assert_refuses("no curl to download micromamba with; install micromamba, mamba or conda")


def test_a_failed_install_shows_why_and_is_tried_again(machine):
    machine.pin_the_stand_in()
    (machine.home / "unsolvable").touch()
    assert "nothing provides gxx" in machine.dev(expect=2).stderr
    (machine.home / "unsolvable").unlink()
    assert machine.dev().stdout == "hello\n"


def test_a_failed_npm_install_shows_why(machine):
    npm = machine.home / "bin/npm"
    npm.write_text('#!/bin/sh\necho "self-signed certificate" >&2\nexit 1\n')
    npm.chmod(0o755)
    script = "set -e; cd checkout; source scripts/environment.sh; use_browser"
    env = {"HOME": str(machine.home), "PATH": str(machine.home / "bin")}
    done = run(machine.home / "bin/bash", "-c", script, cwd=machine.home, env=env, expect=2)
    assert "could not install them:\nself-signed certificate" in done.stderr


@pytest.mark.parametrize("command", ["micromamba create", "mamba env create", "conda env create"])
def test_a_tool_on_the_path_saves_the_download(machine, command):
    tool = machine.home / "bin" / command.split()[0]
    tool.write_bytes(CREATOR)
    tool.chmod(0o755)
    assert machine.dev().stdout == "hello\n"
    assert machine.calls()[0].startswith(f"{command} --yes --prefix ")
    assert machine.server.requests == []
