import re
import shlex

from conftest import ROOT


def test_the_readme_shows_real_output(repository):
    session = re.search(r"```console\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    runs = re.findall(r"^\$ dtplan (.*?)\n(.*?)(?=^\$ |\Z)", session, re.DOTALL | re.MULTILINE)
    assert runs
    for command, shown in runs:
        output = repository.run(*shlex.split(command)).stdout
        for excerpt in shown.split("...\n"):
            assert excerpt in output


def test_links_between_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
