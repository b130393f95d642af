"""The commands and options, as the argument parser's own help lists them."""

import re

from .support import BINARY, run


def commands():
    listing = run(BINARY, "--help").stdout.split("SUBCOMMANDS:")[1].split("EXAMPLES:")[0]
    names = re.findall(r"^  ([a-z]+) ", listing, re.MULTILINE)
    assert "plan" in names
    return names


def options(command):
    listing = run(BINARY, command, "--help").stdout.split("EXAMPLES:")[0]
    names = re.findall(r"^ {2,10}(?:-\w, +)?(--[a-z-]+)", listing, re.MULTILINE)
    assert "--jobs" in names
    return names
