"""Every command that the README, the docs, the samples and --help show is run as written."""

import json
import re

import pytest
import usage
from conftest import ROOT, SCHEMAS
from docs_support import checkout, provide_for, readers_repository, run_line, shell
from git_support import ENVIRONMENT as GIT_ENVIRONMENT
from pages import FENCE, Step, blocks, sessions, spans

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), *sorted((ROOT / "samples").glob("*/README.md"))]
NOT_RUN = {"docs/install.md": "its commands need the packages, and run in the tests of those"}
TUTORIAL = ROOT / "docs/tutorial.md"  # its blocks build on one another, so it has a test of its own
RUN_BESIDE_THE_PAGE = "Run these in this folder"
SLOW_WHEN_SANITIZED = re.compile("(optimize|report) samples/shop")  # their own tests run each under the sanitizers
OTHER_PROGRAMS_OPTIONS = {"--full-refresh": "dbt"}
PLACEHOLDER = re.compile(r"\[|\.\.\.|(?<![\w.=])[A-Z]{2,}(?![\w.=])")


def name_of(page):
    return str(page.relative_to(ROOT))


def whole_commands(text):
    """Inline code that can run as it stands: neither a command's bare name, nor one with a blank to fill in."""
    found = [span for span in spans(text) if re.match(r"dtplan \w+ ", span) and not PLACEHOLDER.search(span)]
    return [[Step(span)] for span in dict.fromkeys(found)]


def everything_shown():
    for page in PAGES:
        text = page.read_text()
        if name_of(page) in NOT_RUN or page == TUTORIAL:
            continue
        for steps in sessions(text) + whole_commands(text):
            within = page.parent.relative_to(ROOT) if RUN_BESIDE_THE_PAGE in text else None
            marks = [pytest.mark.release_only] if any(SLOW_WHEN_SANITIZED.search(step.line) for step in steps) else []
            yield pytest.param(steps, within, marks=marks, id=f"{name_of(page)}: {steps[0].line}")


def dev_commands():
    return re.findall(
        r"(?m)^  ([a-z]+)\b", re.search(r"usage: \./dev.*?\nTEXT", (ROOT / "dev").read_text(), re.DOTALL)[0]
    )


def run_step(step, place, variables):
    done = run_line(step.line, place, variables)
    stated = re.search(r"# exits (\d)", step.line)
    may_fail = re.search(r"dtplan (check|diff|health|verify)", step.line)
    expected = [int(stated[1])] if stated else [0, 1] if may_fail else [0]
    assert done.returncode in expected, f"{step.line}\n{done.stderr}"
    assert not (stated and done.stderr)
    if step.shown:
        pattern = ".*".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", step.shown)))
        assert re.fullmatch(pattern, done.stdout, re.DOTALL), f"{step.line} prints:\n{done.stdout}"


def run_session(steps, folder, within=None):
    script = "\n".join(step.line for step in steps)
    place = checkout(folder) / (within or "") if within or "samples/" in script else readers_repository(folder, script)
    with shell(folder) as variables:
        for step in steps:
            if step.line.startswith("./dev "):  # it would build, or run these tests again
                assert step.line.split()[1] in dev_commands()
                continue
            if step.line == "pip install git+URL":  # the tests of the packages run it
                continue
            assert re.match(r"(cat \S+ \| )?(dtplan|terraform) ", step.line), f"this test cannot run `{step.line}`"
            provide_for(step.line, place)
            run_step(step, place, variables)


@pytest.mark.parametrize(("steps", "within"), list(everything_shown()))
def test_a_page(tmp_path, steps, within):
    run_session(steps, tmp_path, within)


def test_the_tutorial_from_start_to_end(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    git_settings = {name: value for name, value in GIT_ENVIRONMENT.items() if name.startswith("GIT_")}
    with shell(tmp_path) as variables:
        for block in FENCE.finditer(TUTORIAL.read_text()):
            _, language, body = block.groups()
            if language == "sql":
                (project / re.match(r"-- (\S+)", body)[1]).write_text(body)
            for steps in sessions(block[0]):
                for step in steps:
                    run_step(step, project, variables | git_settings)
    assert (project / ".git").is_dir()


@pytest.mark.parametrize("command", ["", *usage.commands()])
def test_the_examples_in_the_help(tmp_path, command):
    examples = usage.examples(*command.split())
    assert examples
    run_session([Step(line.replace("COMMAND", "plan")) for line in examples], tmp_path)


def faults_in(span):
    """What is wrong with inline code such as `dtplan check --fix`, `check --fix`, `--fix` or `./dev build`."""
    words = span.split(" | ")[0].replace("[", " ").replace("]", " ").split() or [""]
    if words[0] == "./dev":
        return [word for word in words[1:2] if word not in [*dev_commands(), "--help", "COMMAND"]]
    if words[0] == "dtplan" and len(words) > 1:
        words = words[1:]
        if words[0] not in [*usage.commands(), "COMMAND"] and not words[0].startswith("-"):
            return [words[0]]
    if words[0] in usage.commands():
        offers = [usage.options(words[0])]
    elif re.match(r"--\w|COMMAND$", words[0]):
        offers = [usage.options(), *map(usage.options, usage.commands())]
    else:
        return []
    faults = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if not re.match(r"--?[a-z]", word) or word in OTHER_PROGRAMS_OPTIONS:
            continue
        takers = [offer[word] for offer in offers if word in offer]
        choices = {choice for each in takers for choice in each}
        if not takers or (choices and following.islower() and not set(following.split("|")) <= choices):
            faults.append(f"{word} {following}".strip())
    return faults


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_inline_code_names_real_commands_and_options(page):
    inline = spans(page.read_text())
    if name_of(page) in NOT_RUN:  # a bare option there may be an installer's
        inline = [span for span in inline if not span.startswith("-")]
    assert {span: faults_in(span) for span in inline if faults_in(span)} == {}


@pytest.mark.parametrize("span", ["dtplan plot", "plan --fix", "--fixes", "graph --format csv", "./dev deploy"])
def test_a_wrong_command_or_option_would_be_found(span):
    assert faults_in(span)


def test_the_commands_page_lists_every_command():
    named = {span.split()[0] for span in spans((ROOT / "docs/commands.md").read_text())}
    assert set(usage.commands()) - named == set()


def test_the_baseline_that_is_shown_is_one():
    [shown] = blocks((ROOT / "docs/pre-merge.md").read_text(), "json")
    SCHEMAS.check("baseline", json.loads(shown))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_resolved_tree_in_the_architecture_is_what_render_prints(workspace):
    page = (ROOT / "docs/architecture.md").read_text()
    sql, tree = re.search(r"```sql\n(.*?)```\n\n```text\n(.*?)```", page, re.DOTALL).groups()
    assert workspace.write({"a.sql": sql}).run("render", "--resolved").stdout.strip() == tree.strip()
