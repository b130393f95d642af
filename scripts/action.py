"""The GitHub Action: annotates a pull request, keeps one comment on it up to date, and exits as dtplan does."""

from __future__ import annotations

import json
import os
import re
import shlex
import subprocess
import sys
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

PAGE_SIZE = 100
NOTHING_TO_SAY = "**The deploy will succeed. No dynamic table changes**"


def given(name: str, default: str = "") -> str:
    return os.environ.get(f"INPUT_{name}", "").strip() or default


def say(level: str, text: str) -> None:
    escaped = text.strip().replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=dtplan::{escaped}")


def pull_request() -> dict[str, Any]:
    path = os.environ.get("GITHUB_EVENT_PATH")
    event = json.loads(Path(path).read_text(encoding="utf-8")) if path else {}
    return dict(event.get("pull_request") or {})


def dtplan(base: str, output_format: str) -> subprocess.CompletedProcess[str]:
    paths = [line.strip() for line in given("PATHS").splitlines() if line.strip()]
    command = [given("BINARY", "dtplan"), "diff" if base else "check", *shlex.split(given("ARGUMENTS"))]
    command += ["--format", output_format, "--", *([base] if base else []), *paths]
    environment = {name: value for name, value in os.environ.items() if name != "INPUT_TOKEN"}
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", env=environment)


def call(method: str, path: str, body: str | None = None) -> Any:
    api = os.environ.get("GITHUB_API_URL", "https://api.github.com")
    request = urllib.request.Request(
        f"{api}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}",
        method=method,
        data=None if body is None else json.dumps({"body": body}).encode(),
        headers={"Accept": "application/vnd.github+json", "Content-Type": "application/json"},
    )
    request.add_unredirected_header("Authorization", f"Bearer {given('TOKEN')}")
    with urllib.request.urlopen(request, timeout=30) as response:
        return json.load(response)


def find_comment(number: int, marker: str) -> dict[str, Any] | None:
    """A reply that quotes the comment holds the marker too, but not on a last line of its own."""
    page = 1
    while True:
        comments = call("GET", f"issues/{number}/comments?per_page={PAGE_SIZE}&page={page}")
        for comment in comments:
            if (comment.get("body") or "").rstrip().endswith(f"\n{marker}"):
                return dict(comment)
        if len(comments) < PAGE_SIZE:
            return None
        page += 1


def keep_comment(number: int, markdown: str) -> None:
    name = re.sub(r"[^\w.]+", "_", given("COMMENT_ID", "default"))[:100]
    marker = f"<!-- dtplan:{name} -->"
    body = f"{markdown}\n{marker}"
    try:
        comment = find_comment(number, marker)
        if comment and comment["body"] != body:
            call("PATCH", f"issues/comments/{comment['id']}", body)
        elif not comment and not markdown.startswith(NOTHING_TO_SAY):
            call("POST", f"issues/{number}/comments", body)
    except (OSError, ValueError) as error:
        is_refusal = isinstance(error, urllib.error.HTTPError) and error.code in (401, 403, 404)
        advice = "; the job needs `pull-requests: write`, which a fork's pull request never has" if is_refusal else ""
        say("warning", f"could not comment ({error}){advice}. The job's summary has the same text.")


def main() -> int:
    request = pull_request()
    base = given("BASE", f"origin/{request['base']['ref']}" if request else "")
    try:
        annotated = dtplan(base, "github")
    except (OSError, ValueError) as error:
        say("error", f"could not run dtplan: {error}")
        return 2
    print(annotated.stdout, end="")
    if annotated.returncode not in (0, 1):
        say("error", annotated.stderr or f"dtplan ended with {annotated.returncode}")
        markdown = "**dtplan could not check the latest commit; the job's log says why**\n"
    else:
        markdown = dtplan(base, "markdown").stdout
        if given("SARIF"):
            Path(given("SARIF")).write_text(dtplan(base, "sarif").stdout, encoding="utf-8")
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8") as file:
            file.write(markdown)
    if request and given("COMMENT", "true").lower() == "true":
        keep_comment(request["number"], markdown)
    return annotated.returncode if annotated.returncode in (0, 1) else 2


if __name__ == "__main__":
    sys.exit(main())
