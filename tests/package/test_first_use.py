"""./dev on a machine with no conda tool, against a local stand-in for micromamba's releases."""

import hashlib
import re
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml

from .support import ROOT, bare_path, run, system_tool

pytestmark = pytest.mark.release_only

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
        bare_path(home / "bin", "curl")
        self.give("uname", "echo Linux x86_64")
        self.serve()

    def give(self, tool, script):
        path = self.home / "bin" / tool
        path.unlink(missing_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)

    def lose_curl(self):
        (self.home / "bin/curl").unlink()
        (self.home / "bin/python3").symlink_to(sys.executable)

    def serve(self, body=CREATOR, status=200, length=None):
        self.server.body, self.server.status, self.server.length = body, status, length

    def pin_the_stand_in(self):
        """Nothing but an edit changes the checksum."""
        digest = hashlib.sha256(CREATOR).hexdigest()
        self.script.write_text(re.sub(r"(?<=micromamba_sha256=)\w{64}", digest, self.script.read_text()))

    def dev(self, *command, expect=0):
        mirror = f"http://127.0.0.1:{self.server.server_port}/releases/"
        env = {"HOME": str(self.home), "PATH": str(self.home / "bin"), "DTPLAN_MICROMAMBA_MIRROR": mirror}
        return run(self.home / "checkout/dev", "run", *(command or ["greet"]), env=env, expect=expect)

    def calls(self):
        return (self.home / "calls").read_text().splitlines()

    def environment_files(self):
        paths = [call.partition(" --file ")[2] for call in self.calls() if " --file " in call]
        return [yaml.safe_load(Path(path).read_text()) for path in paths]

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
    assert [file["name"] for file in machine.environment_files()] == ["dtplan", "dtplan-tools"]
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
@pytest.mark.parametrize("has_curl", [True, False], ids=["curl", "python"])
def test_a_bad_download_leaves_nothing_and_the_next_run_recovers(machine, answer, message, has_curl):
    if not has_curl:
        machine.lose_curl()
    machine.pin_the_stand_in()
    machine.serve(**answer)
    machine.assert_refuses(message)
    machine.serve()
    assert machine.dev().stdout == "hello\n"


def test_a_machine_without_curl_or_python_is_told_what_to_install(machine):
    (machine.home / "bin/curl").unlink()
    machine.assert_refuses("no curl or python3 to download with")
    machine.assert_refuses("install micromamba, mamba or conda")


# Logs its arguments, and installs what the build of ANTLR's runtime does.
CMAKE = """echo "cmake $*" >>"$HOME/calls"
if [ -e "$HOME/offline" ]; then echo "no such host"; exit 1; fi
if [ "$1" = --build ]; then mkdir "${2%/*}/lib" && touch "${2%/*}/lib/libantlr4-runtime.a"; fi"""


@pytest.mark.parametrize(
    ("uname", "platform", "own_packages"),
    [
        ("Linux x86_64", "linux-64", {"gxx", "sysroot_linux-64", "antlr-cpp-runtime"}),
        ("Linux aarch64", "linux-aarch64", {"gxx", "sysroot_linux-aarch64"}),
        ("Darwin arm64", "osx-arm64", set()),
    ],
)
def test_each_platform_gets_its_own_micromamba_and_packages(machine, uname, platform, own_packages):
    machine.pin_the_stand_in()
    for tool, script in {"uname": f"echo {uname}", "xcrun": "echo /sdk", "cmake": CMAKE}.items():
        machine.give(tool, script)
    machine.dev()
    said = machine.dev("bash", "-c", "echo $SDKROOT $MACOSX_DEPLOYMENT_TARGET").stdout
    assert said == ("/sdk 14.0\n" if platform == "osx-arm64" else "\n")
    assert machine.server.requests[0].endswith(f"/micromamba-{platform}")
    packages = {re.split("[=>]", spec)[0] for spec in machine.environment_files()[0]["dependencies"]}
    assert {"clangxx", "antlr"} <= packages
    assert packages & {"gxx", "sysroot_linux-64", "sysroot_linux-aarch64", "antlr-cpp-runtime"} == own_packages
    builds = [call for call in machine.calls() if call.startswith("cmake --build")]
    assert len(builds) == (0 if "antlr-cpp-runtime" in packages else 1)


def test_a_failed_build_of_antlrs_runtime_shows_why_and_is_tried_again(machine):
    machine.pin_the_stand_in()
    machine.give("uname", "echo Linux aarch64")
    machine.give("cmake", CMAKE)
    (machine.home / "offline").touch()
    assert "could not build it:\nno such host" in machine.dev(expect=2).stderr
    (machine.home / "offline").unlink()
    assert "compiling ANTLR's runtime" in machine.dev().stderr


@pytest.mark.parametrize(
    ("uname", "message"),
    [("Darwin arm64", "xcode-select --install"), ("Darwin x86_64", "this is Darwin x86_64"), ("MINGW64 x86_64", "WSL")],
)
def test_a_machine_that_cannot_build_is_told_before_any_download(machine, uname, message):
    machine.give("uname", f"echo {uname}")
    machine.give("xcrun", "exit 1")
    assert message in machine.dev(expect=2).stderr
    assert machine.server.requests == []


def test_shasum_checks_the_download_where_there_is_no_sha256sum(machine):
    for tool in ("sha256sum", "shasum"):
        (machine.home / "bin" / tool).unlink(missing_ok=True)
    (machine.home / "bin/shasum").symlink_to(system_tool("shasum"))
    machine.assert_refuses("wrong checksum")
    machine.pin_the_stand_in()
    assert machine.dev().stdout == "hello\n"


def test_chrome_is_found_among_a_macs_applications(machine):
    chrome = machine.home / "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    chrome.parent.mkdir(parents=True)
    chrome.touch(0o755)
    machine.give("npm", "exit 0")
    script = 'set -e; cd checkout; source scripts/environment.sh; use_browser; echo "$CHROMIUM"'
    env = {"HOME": str(machine.home), "PATH": str(machine.home / "bin")}
    assert run(machine.home / "bin/bash", "-c", script, cwd=machine.home, env=env).stdout == f"{chrome}\n"


def test_a_failed_install_shows_why_and_is_tried_again(machine):
    machine.pin_the_stand_in()
    (machine.home / "unsolvable").touch()
    assert "nothing provides gxx" in machine.dev(expect=2).stderr
    (machine.home / "unsolvable").unlink()
    assert machine.dev().stdout == "hello\n"


def test_a_failed_npm_install_shows_why(machine):
    machine.give("npm", 'echo "self-signed certificate" >&2; exit 1')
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
