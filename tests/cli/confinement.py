"""Running dtplan as `ulimit -v` of 2 GB would."""

import json
import resource

from conftest import BINARY

# A sanitizer reserves terabytes of addresses.
IS_SANITIZED = any(mark in BINARY.read_bytes() for mark in (b"__asan_init", b"__tsan_init"))


def confine():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
    # Whatever runs away is killed, and the test then fails on the signal.
    resource.setrlimit(resource.RLIMIT_CPU, (240, 240) if IS_SANITIZED else (60, 60))


def run_confined(workspace, *arguments, **options):
    return workspace.run(*arguments, preexec_fn=confine, **options)


def plan_confined(workspace, *arguments, **options):
    done = run_confined(workspace, "plan", "--format", "json", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def verdicts(plan):
    return {table["table"]: table["verdict"] for table in plan["dynamic_tables"]}


def messages(plan):
    return "\n".join(finding["message"] for finding in plan["findings"])
