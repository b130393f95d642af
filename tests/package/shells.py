"""Presses Tab in real shells, on a terminal."""

import fcntl
import os
import pty
import re
import select
import shlex
import subprocess
import termios

from .support import BINARY, run

# Each shell loads the script as it does an installed one. `dtplan` itself only shows what it was given.
SHOW = """dtplan() { printf '<%s>' "$@"; printf '%s\\n' ' was' ' given' | tr -d '\\n'; echo; }"""
STARTS = {
    "bash": (["bash", "--norc", "--noprofile", "-i"], "dtplan", "source ~/dtplan"),
    "zsh": (["zsh", "-f", "-i"], "_dtplan", "fpath=(~ $fpath); autoload compinit; compinit -u -D; unsetopt autolist"),
}


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class TerminalShell:
    def __init__(self, name, home, folder):
        command, file, load = STARTS[name]
        (home / file).write_text(run(BINARY, "completions", name).stdout)
        self.terminal, other_end = pty.openpty()
        env = {"PATH": os.environ["PATH"], "HOME": str(home), "TERM": "dumb", "INPUTRC": os.devnull}
        streams = {"stdin": other_end, "stdout": other_end, "stderr": other_end}
        self.process = subprocess.Popen(
            command, cwd=folder, env=env, start_new_session=True, preexec_fn=take_terminal, **streams
        )
        os.close(other_end)
        self.enter(f"{load}; {SHOW}; PS1='ready''> '; dtplan")

    def enter(self, keys):
        os.write(self.terminal, keys.encode() + b"\n")
        output = b""
        while not re.search(rb" was given.*ready> ", output, re.DOTALL):
            assert select.select([self.terminal], [], [], 60)[0], output
            output += os.read(self.terminal, 4096)
        return output.decode()

    def complete(self, line):
        """The last word of `line`, after one Tab."""
        output = self.enter(f"dtplan {line}\t")
        assert not re.search(r"_dtplan|_arguments|bash:", output), output
        return re.search(r"<([^<>]*)> was given", output)[1]

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)


class Fish:
    """Asks fish for its candidates, which it gives without a terminal."""

    def __init__(self, home, folder):
        self.folder, self.env = folder, {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "HOME": str(home)}
        self.script = home / "dtplan.fish"
        self.script.write_text(run(BINARY, "completions", "fish").stdout)

    def complete(self, line):
        script = ["source $argv[1]; complete --do-complete $argv[2]", self.script, f"dtplan {line}"]
        done = run("fish", "--no-config", "--command", *script, cwd=self.folder, env=self.env)
        assert done.stderr == ""
        typed = shlex.split(line)[-1]
        candidates = [row.split("\t")[0] for row in done.stdout.splitlines()]
        return os.path.commonprefix([word for word in candidates if word.startswith(typed)]) or typed

    def close(self):
        pass
