import re

import pytest

from .help_text import commands, options
from .support import BINARY, run

pytestmark = pytest.mark.release_only


def typeset(*arguments):
    return run("groff", "-man", "-ww", *arguments, input=run(BINARY, "manual").stdout)


@pytest.mark.parametrize("device", ["utf8", "ascii", "ps"])
def test_groff_has_no_warning(device):
    warnings = typeset(f"-T{device}", "-rCHECKSTYLE=3", "-z").stderr.splitlines()
    assert [line for line in warnings if "suggest document modification date" not in line] == []  # left out on purpose


def test_each_command_has_its_options_and_examples_that_can_be_pasted():
    text = typeset("-Tutf8", "-P-cbou").stdout
    common, *parts = re.split(r"^   ([a-z]+)\n", text, flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert list(sections) == commands()
    for command, section in sections.items():
        listed = re.findall(r"^ {5,7}(?:-\w, )?(--[a-z-]+)", common + section, re.MULTILINE)
        assert set(options(command)) - {"--help"} <= set(listed), command
        for example in run(BINARY, command, "--help").stdout.split("EXAMPLES:")[1].strip().splitlines():
            assert example.strip() in section
