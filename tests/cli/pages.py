"""Finds the commands that a Markdown page shows."""

import re
from dataclasses import dataclass

FENCE = re.compile(r"^(`{3,})(\w*)[^\n]*\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
INDENTED = re.compile(r"(?<=\n\n)(?:    .*\n)+")
OURS = re.compile(r"^[ $-]*((?:dtplan|\./dev) .*)", re.MULTILINE)
SHELLS = ("sh", "bash", "shell")


@dataclass
class Step:
    line: str
    shown: str = ""  # its output, in which a line of `...` stands for any text


def lines_of(script):
    lines = [line.strip() for line in script.replace("\\\n", " ").splitlines()]
    return [Step(line) for line in lines if line and not line.startswith("#")]


def sessions(text):
    """The steps of each block of commands. An indented block is one if any of its lines is a command of ours."""
    found = [lines_of(block) for block in INDENTED.findall(FENCE.sub("", text)) if OURS.search(block)]
    for _, language, body in FENCE.findall(text):
        if language == "console":
            assert body.startswith("$ "), body
            found.append([Step(*step.split("\n", 1)) for step in re.split(r"(?m)^\$ ", body)[1:]])
        elif language in SHELLS:
            found.append(lines_of(body))
        elif lines := OURS.findall(body):  # such as the script of a CI job
            found.append([Step(line) for line in lines])
    return found


def spans(text):
    """The inline code."""
    return [" ".join(span.replace("\\|", "|").split()) for span in re.findall(r"`([^`]+)`", FENCE.sub("", text))]


def blocks(text, language):
    return [body for _, each, body in FENCE.findall(text) if each == language]
