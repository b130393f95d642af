import json
import subprocess

import pytest
from account_data import NOW, ago, as_csv, run, stream
from conftest import BINARY
from stand_in import Webhooks, environment

SECRET = "/services/T0/B0/s3cr3tpath"
FAILING = [run("LOAD", ago(hours=2), "FAILED")]
SUCCEEDING = [run("LOAD", ago(hours=1))]


@pytest.fixture
def hooks():
    with Webhooks() as server:
        yield server


def audit(workspace, hooks, history, *options, **variables):
    if history:
        workspace.write({"exports/history.csv": as_csv(history)})
    variables = {"SLACK_WEBHOOK_URL": hooks.url + SECRET, "PAGERDUTY_EVENTS_URL": hooks.url + "/enqueue"} | variables
    arguments = ("health", "--from", "exports", "--now", NOW.isoformat(), "--notify", *options)
    done = workspace.run(*arguments, env=environment(workspace, **variables))
    written = "".join(path.read_text() for path in workspace.folder.glob("*.json"))
    assert "s3cr3t" not in done.stdout + done.stderr + written
    return done


def texts(value):
    if isinstance(value, dict) and isinstance(value.get("text"), str) and "type" in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from texts(inner)


def test_markup_stays_text_and_the_card_keeps_to_slacks_limits(workspace, hooks):
    message = "<!channel> @here *bold* <http://x|y> " + "é&" * 4000
    history = [run(f"`<@U{i}>", ago(hours=1), "FAILED", ERROR_MESSAGE=message) for i in range(70)]
    assert audit(workspace, hooks, history).returncode == 1
    [(path, card)] = hooks.take()
    assert (path, card["text"]) == (SECRET, "Pipeline health: 70 problems")
    assert len(card["blocks"]) <= 50
    assert "&lt;!channel&gt;" in json.dumps(card)
    for text in texts(card):
        assert 0 < len(text["text"]) <= 3000
        assert "<" not in text["text"]
        assert text["type"] == "plain_text"


def test_an_incident_is_announced_once_and_then_its_recovery(workspace, hooks):
    def step(history):
        audit(workspace, hooks, history, "--state", "state.json", PAGERDUTY_ROUTING_KEY="s3cr3tkey")
        return dict(hooks.take())

    assert step(SUCCEEDING) == {}
    opened = step(FAILING)
    assert "EXECUTE TASK OPS.ETL.LOAD RETRY LAST;" in json.dumps(opened[SECRET])
    assert (opened["/enqueue"]["event_action"], opened["/enqueue"]["routing_key"]) == ("trigger", "s3cr3tkey")
    assert step(FAILING) == {}
    # The failure has left the window, but nothing shows that the task works.
    assert step([run("LOAD", ago(hours=30), "FAILED"), run("OTHER", ago(hours=1))]) == {}
    closed = step(SUCCEEDING)
    assert closed[SECRET]["text"] == "Pipeline health: 1 recovered"
    assert (closed["/enqueue"]["event_action"], closed["/enqueue"]["dedup_key"]) == (
        "resolve",
        opened["/enqueue"]["dedup_key"],
    )
    assert step(SUCCEEDING) == {}


def test_an_audit_that_cannot_run_is_an_alert_and_closes_nothing(workspace, hooks):
    workspace.write({"exports/streams.csv": as_csv([stream("S", ago(hours=1))])})
    audit(workspace, hooks, None, "--state", "state.json")
    hooks.take()
    (workspace.folder / "exports").rename(workspace.folder / "elsewhere")
    assert audit(workspace, hooks, None, "--state", "state.json").returncode == 2
    [(_, card)] = hooks.take()
    assert card["text"] == "Pipeline health: the audit failed"
    assert "cannot read exports" in json.dumps(card)
    audit(workspace, hooks, SUCCEEDING, "--state", "state.json")
    [(_, card)] = hooks.take()
    assert card["text"] == "Pipeline health: 1 recovered"
    assert "The audit runs again" in json.dumps(card)


def test_routes_go_by_the_closest_database_or_schema(workspace, hooks):
    routes = '[alerts.a]\nmatch = ["fin"]\nwebhook_env = "A"\n[alerts.b]\nmatch = ["FIN.TAX"]\nwebhook_env = "B"\n'
    workspace.write({"dtplan.toml": routes})
    places = {"X": ("FIN", "PAY"), "Y": ("FIN", "TAX"), "Z": ("OPS", "TAX")}
    history = [run(n, ago(hours=1), "FAILED", DATABASE_NAME=d, SCHEMA_NAME=s) for n, (d, s) in places.items()]
    variables = {"A": hooks.url + "/a", "B": hooks.url + "/b", "DTPLAN_WEBHOOK_URL": hooks.url + "/rest"}
    audit(workspace, hooks, history, SLACK_WEBHOOK_URL="", **variables)
    heard = {path: [incident["name"] for incident in body["opened"]] for path, body in hooks.take()}
    assert heard == {"/a": ["X"], "/b": ["Y"], "/rest": ["Z"]}
    assert "names A, which is not set" in audit(workspace, hooks, history).stderr
    workspace.write({"dtplan.toml": f'[alerts.a]\nslack_env = "{hooks.url}{SECRET}"\n'})
    assert "never the secret itself" in audit(workspace, hooks, history).stderr
    assert [card["text"] for _, card in hooks.take()] == ["Pipeline health: the audit failed"] * 2


def test_a_refused_post_fails_the_run_and_is_sent_next_time(workspace, hooks):
    hooks.answers = [(404, b"no_service"), (429, b"", {"Retry-After": 1}), (503, SECRET.encode())]
    done = audit(workspace, hooks, FAILING, "--state", "state.json")
    assert (done.returncode, len(hooks.take())) == (2, 1)
    assert "cannot alert SLACK_WEBHOOK_URL: it answered with status 404 (no_service)" in done.stderr
    assert (audit(workspace, hooks, FAILING, "--state", "state.json").returncode, len(hooks.take())) == (1, 3)


def test_a_broken_state_file_is_kept_and_does_not_silence_the_alert(workspace, hooks):
    workspace.write({"state.json": "{mine"})
    done = audit(workspace, hooks, FAILING, "--state", "state.json")
    assert (done.returncode, len(hooks.take())) == (2, 1)
    assert (workspace.folder / "state.json").read_text() == "{mine"


def test_every_keeps_running_and_announces_once(workspace, hooks):
    workspace.write({"exports/history.csv": as_csv(FAILING)})
    command = [BINARY, "health", "--from", "exports", "--now", NOW.isoformat(), "--notify", "--every", "1s"]
    variables = environment(workspace, SLACK_WEBHOOK_URL=hooks.url)
    with subprocess.Popen(command, cwd=workspace.folder, env=variables, stdout=subprocess.PIPE, text=True) as process:
        audits = (line for line in process.stdout if line.startswith("Unhealthy"))
        for _ in range(3):
            next(audits)
        process.terminate()
    assert len(hooks.take()) == 1
