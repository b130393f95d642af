"""What the binary's --help says that it takes."""

import re
from functools import cache

from conftest import ROOT, Workspace


@cache
def help_text(*command):
    done = Workspace(ROOT).run(*command, "--help")
    assert done.returncode == 0, done.stderr
    return done.stdout


def section(title, *command):
    return re.search(rf"^{title}:\n(.*?)(?=^\S|\Z)", help_text(*command), re.MULTILINE | re.DOTALL)[1]


def commands():
    return re.findall(r"^  (\w+)", section("SUBCOMMANDS"), re.MULTILINE)


def options(*command):
    """Each option, with its choices if it has any."""
    declared = re.findall(r"^ {2,10}(?:(-\w),)? *(--[\w-]+)(?: \w+:\{(.*?)\})?", section("OPTIONS", *command), re.M)
    return {name: choices.split(",") if choices else [] for *names, choices in declared for name in names if name}


def formats(command):
    return options(command).get("--format", [])


def examples(*command):
    """Without the remarks that stand beside some."""
    return [re.split(r"  +", line.strip())[0] for line in section("EXAMPLES", *command).splitlines() if line.strip()]
