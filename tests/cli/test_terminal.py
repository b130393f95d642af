"""Progress on a terminal, Ctrl-C and a closed pipe. A pipe that nobody has written to stands for long work."""

import os
import pty
import select
import signal
import subprocess

import pytest
from conftest import BINARY
from helpers import dynamic

TABLE = dynamic("t", "SELECT id FROM raw")
ERASE = b"\r\x1b[K"


class Terminal:
    def __init__(self, workspace):
        self.screen, errors = pty.openpty()
        self.process = subprocess.Popen(
            [BINARY, "plan", "-"],
            cwd=workspace.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | {"TERM": "xterm"},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(errors)
        self.shown = b""

    def read(self, until=None):
        while until is None or until not in self.shown:
            assert select.select([self.screen], [], [], 60)[0], self.shown
            try:
                self.shown += os.read(self.screen, 4096)
            except OSError:  # the process has closed its side
                break
        return self.shown


@pytest.mark.threads
def test_long_work_shows_progress_and_then_erases_it(workspace):
    terminal = Terminal(workspace)
    assert b"dtplan: reading files" in terminal.read(until=b"reading files")
    output, _ = terminal.process.communicate(TABLE.encode())
    assert terminal.process.returncode == 0
    assert b"1 dynamic table" in output
    assert b"\r" not in output
    assert terminal.read().endswith(ERASE)


def test_no_progress_goes_to_a_log(workspace):
    slow = subprocess.Popen(["sh", "-c", 'sleep 1; echo "$0"', TABLE], stdout=subprocess.PIPE)
    done = workspace.run("plan", "-", stdin=slow.stdout)
    assert (slow.wait(), done.returncode, done.stderr) == (0, 0, "")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_erases_the_progress_and_ends_the_run(workspace, number):
    terminal = Terminal(workspace)
    terminal.read(until=b"reading files")
    terminal.process.send_signal(number)
    assert terminal.process.wait() == -number
    assert terminal.read().endswith(ERASE)
    assert terminal.process.stdout.read() == b""


@pytest.mark.parametrize("handling", [signal.SIG_DFL, signal.SIG_IGN])
@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_ends_the_run_in_silence(workspace, handling, format):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [BINARY, "plan", "--format", format],
        cwd=workspace.write({"t.sql": TABLE}).folder,
        stdout=writer,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGPIPE, handling),
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_a_full_disk_is_an_error(workspace):
    with open("/dev/full", "w") as full:
        folder = workspace.write({"t.sql": TABLE}).folder
        done = subprocess.run([BINARY, "plan"], cwd=folder, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "dtplan: cannot write the output: No space left on device\n")
