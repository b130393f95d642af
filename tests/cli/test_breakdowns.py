"""The guard in conftest.py, on which the runs under the sanitizers rest."""

import conftest
import pytest


@pytest.mark.parametrize(
    "script",
    [
        "kill -KILL $$",
        "echo '==1==ERROR: AddressSanitizer: heap-use-after-free' >&2; exit 1",
        "echo 'plan.cpp:1:1: runtime error: signed integer overflow' >&2",
        "echo 'dtplan: internal error, please report it' >&2; exit 2",
        'exit "${TSAN_OPTIONS##*exitcode=}"',
    ],
)
def test_a_breakdown_fails_any_test_even_with_an_environment_of_its_own(workspace, monkeypatch, script):
    monkeypatch.setattr(conftest, "BINARY", "/bin/sh")
    with pytest.raises(pytest.fail.Exception, match="broke down"):
        workspace.run("-c", script, env={})
