import base64
import ipaddress
import json
import os
import signal
import subprocess
import time
from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest
import sqlglot
from account_data import dynamic_table, refresh, run, stream, task
from conftest import BINARY, ROOT
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from stand_in import BY_TOKEN, TOKEN, Proxy, Snowflake, Webhooks, environment

KEY = rsa.generate_private_key(public_exponent=65537, key_size=2048)
FUNCTION = "information_schema.task_history"
BY_IDENTITY = {"authenticator": "workload_identity", "workload_identity_provider": "oidc"}
LONG_TOKEN = f"{TOKEN}.{'x' * 100}"


def before(**span):
    return datetime.now(timezone.utc).replace(microsecond=0) - timedelta(**span)


def pem(passphrase=None):
    locked = serialization.BestAvailableEncryption(passphrase.encode()) if passphrase else serialization.NoEncryption()
    return KEY.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, locked).decode()


def certificate(workspace, address):
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "stand-in")])
    builder = x509.CertificateBuilder(name, name, KEY.public_key(), 1, before(days=1), before(days=-1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), False)
    text = builder.sign(KEY, hashes.SHA256()).public_bytes(serialization.Encoding.PEM).decode()
    return str(workspace.write({"server.pem": text + pem()}).folder / "server.pem")


def dtplan(workspace, *arguments, **variables):
    done = workspace.run(*arguments, env=environment(workspace, **variables))
    written = "".join(path.read_text() for path in workspace.folder.glob("out/*"))
    assert "s3cr3t" not in done.stdout + done.stderr + written
    return done


def pull(workspace, *options, **variables):
    return dtplan(workspace, "pull", "--connection", "prod", "-o", "out", *options, **variables)


def live_health(workspace, *options, **variables):
    done = dtplan(workspace, "health", "--connection", "prod", "--format", "json", *options, **variables)
    return json.loads(done.stdout)


def pulled(workspace, column):
    rows = map(json.loads, (workspace.folder / "out/snapshot.jsonl").read_text().splitlines())
    return [row for row in rows if column in row]


@pytest.fixture
def snowflake(workspace):
    data = {
        "SHOW TASKS": [
            task("LOAD", "1 HOUR", definition="COPY INTO t FROM @s CREDENTIALS = (AWS_SECRET_KEY = 's3cr3t')")
        ],
        "SHOW STREAMS": [stream("S", before(hours=1))],
        "SHOW DYNAMIC TABLES": [dynamic_table("SALES", data_timestamp=before(minutes=1))],
        FUNCTION: [run("LOAD", before(minutes=30), "FAILED"), run("LOAD", before(minutes=90))],
        "information_schema.dynamic_table_refresh_history": [refresh("SALES", before(minutes=1))],
    }
    with Snowflake(data) as server:
        server.configure(workspace)
        yield server


def test_a_snapshot_gives_the_live_audit_and_is_a_project(workspace, snowflake):
    live = live_health(workspace, "--role", "monitor", "--warehouse", '"Ops"')
    assert (live["total_failed_tasks"], live["total_stale_streams"], live["not_checked"]) == (1, 1, [])
    request = snowflake.requests[0]
    assert (request["body"]["role"], request["body"]["warehouse"]) == ("MONITOR", "Ops")
    assert request["headers"]["Authorization"] == f"Bearer {TOKEN}"
    assert request["headers"]["X-Snowflake-Authorization-Token-Type"] == "PROGRAMMATIC_ACCESS_TOKEN"
    assert request["headers"]["User-Agent"].startswith("dtplan/")

    assert "reading TASK_HISTORY" in pull(workspace).stderr
    saved = workspace.json("health", "--from", "out")
    assert saved | {"checked_at": 0, "inputs": 0} == live | {"checked_at": 0, "inputs": 0}
    assert list(workspace.tables("out")) == ["SALES"]
    assert all(sql.startswith(("SHOW", "SELECT")) for sql in snowflake.executed)


def test_a_snapshot_gives_the_columns_of_outside_tables(workspace, snowflake):
    names = {"TABLE_CATALOG": "D", "TABLE_SCHEMA": "RAW", "TABLE_NAME": "O", "COLUMN_NAME": "ID"}
    snowflake.data["account_usage.columns"] = [names | {"ORDINAL_POSITION": 1, "DATA_TYPE": "NUMBER"}]
    pull(workspace)
    workspace.write({"r.sql": "CREATE DYNAMIC TABLE r TARGET_LAG = '1 hour' WAREHOUSE = w AS SELECT idd FROM d.raw.o"})
    assert workspace.tables("r.sql", "--columns", "out")["R"]["verdict"] == "REJECTED"
    assert workspace.json("health", "--from", "out")["errors"] == []


@pytest.mark.parametrize("secure", [pytest.param(False, marks=pytest.mark.release_only), True])
def test_25000_rows_come_through_every_fault_with_none_lost_or_doubled(workspace, secure):
    start = before(hours=20)
    runs = [run(f"T{i % 5}", start + timedelta(seconds=i // 5 * 14), "FAILED", QUERY_ID=f"q{i}") for i in range(25_000)]
    trusted = certificate(workspace, "127.0.0.1")
    with Snowflake({FUNCTION: runs}, trusted if secure else None) as server:
        server.configure(workspace)
        server.faults = {
            "submit": [429, None, 500, 202, "drop", None, "cut", 202, 503, "half"],
            "poll": [202, 429, None, 502],
            "partition": ["cut", None, 504, None, "drop", None, 429, None, 202, None, "half"],
        }
        done = pull(workspace, SSL_CERT_FILE=trusted)
        assert done.returncode == 0, done.stderr
        assert not any(server.faults.values())
        assert len(server.executed) == len(server.handles), "a repeated request ran its statement again"
    assert Counter(row["query_id"] for row in pulled(workspace, "query_id")) == Counter(row["QUERY_ID"] for row in runs)
    assert workspace.json("health", "--from", "out")["total_failed_tasks"] == 25_000


def test_history_past_seven_days_comes_from_the_view_in_partitions(workspace, snowflake):
    start = before(days=29)
    runs = [run("T", start + timedelta(seconds=100 * i)) for i in range(25_000)]
    snowflake.data |= {FUNCTION: runs, "account_usage.task_history": runs}
    assert pull(workspace, "--days", 30).returncode == 0
    assert sorted(row["query_id"] for row in pulled(workspace, "query_id")) == sorted(row["QUERY_ID"] for row in runs)


def test_show_is_paged_by_database_then_schema_then_name(workspace, snowflake):
    tasks = [task(f"T{i:05}") for i in range(10_500)] + [task("T00001", schema_name="B"), task("X", database_name="x")]
    snowflake.data["SHOW TASKS"] = tasks
    assert pull(workspace).returncode == 0
    found = [(row["database_name"], row["schema_name"], row["name"]) for row in pulled(workspace, "predecessors")]
    assert sorted(found) == sorted((row["database_name"], row["schema_name"], row["name"]) for row in tasks)


@pytest.mark.parametrize(
    ("faults", "cause", "requests"),
    [
        ({"submit": [401]}, "status 401", 1),
        ({"submit": [408]}, "timed out after 1 seconds", 1),
        ({"submit": [422]}, "SHOW TASKS could not be read: refused", 1),
        ({"submit": [202], "poll": [422]}, "SHOW TASKS could not be read: refused", 2),
        ({"submit": [503, 503]}, "status 503", 2),
        ({"submit": ["drop", "drop"]}, "cannot talk to", 2),
        ({"submit": ["short"]}, "does not have the 1 rows", 1),
    ],
)
def test_a_pull_that_fails_says_why_and_keeps_the_old_snapshot(workspace, snowflake, faults, cause, requests):
    workspace.write({"out/snapshot.jsonl": "old"})
    snowflake.faults = {kind: list(list_) for kind, list_ in faults.items()}
    done = pull(workspace, "--retries", 1, "--timeout", 1)
    assert (done.returncode, len(snowflake.requests)) == (2, requests)
    assert cause in done.stderr
    assert {path.name: path.read_text() for path in workspace.folder.glob("out/*")} == {"snapshot.jsonl": "old"}


def test_a_silent_server_is_retried_and_an_endless_statement_cancelled(workspace, snowflake):
    snowflake.faults = {"submit": ["hang", 202], "poll": [202] * 100}
    done = pull(workspace, "--timeout", 1)
    assert "it timed out; trying again" in done.stderr
    assert (done.returncode, snowflake.requests[-1]["path"].split("/")[-1]) == (2, "cancel")


def test_an_interrupt_leaves_the_old_snapshot_and_no_half_written_one(workspace, snowflake):
    out = workspace.write({"out/snapshot.jsonl": "old"}).folder / "out"
    snowflake.faults = {"submit": [None, "hang"]}
    process = subprocess.Popen(
        [BINARY, "pull", "--connection", "prod", "-o", "out"],
        cwd=workspace.folder,
        env=environment(workspace),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(snowflake.requests) < 2:
        assert process.poll() is None
        time.sleep(0.01)
    assert len(list(out.iterdir())) == 2
    process.send_signal(signal.SIGINT)
    assert process.wait() == -signal.SIGINT
    assert {path.name: path.read_text() for path in out.iterdir()} == {"snapshot.jsonl": "old"}


def test_a_denied_query_costs_only_what_needs_it(workspace, snowflake):
    snowflake.denied = ["account_usage"]
    done = pull(workspace)
    assert (done.returncode, done.stderr.count("will do without it")) == (0, 4)
    snowflake.denied = [FUNCTION]
    report = live_health(workspace)
    assert [gap["check"] for gap in report["not_checked"]] == ["failed_tasks", "missed_runs"]
    assert (report["total_stale_streams"], len(report["errors"])) == (1, 1)


def test_a_damaged_or_newer_snapshot_is_refused(workspace, snowflake):
    pull(workspace)
    lines = (workspace.folder / "out/snapshot.jsonl").read_text().splitlines(keepends=True)
    for changed, cause in (
        (lines[:-1], "is cut short"),
        (lines[:1] + lines[2:], "does not match the number of rows"),
        ([lines[0].replace('"1"', '"2"'), *lines[1:]], "a snapshot of version 2"),
    ):
        assert cause in workspace.write({"x.jsonl": "".join(changed)}).run("health", "--from", "x.jsonl").stderr


@pytest.mark.parametrize(("address", "trusted"), [("127.0.0.1", False), ("127.0.0.2", True)])
def test_a_wrong_certificate_gets_no_token(workspace, address, trusted):
    file = certificate(workspace, address)
    with Snowflake(certificate=file) as server:
        server.configure(workspace)
        done = pull(workspace, **({"SSL_CERT_FILE": file} if trusted else {}))
    assert (done.returncode, server.requests) == (2, [])
    assert "certificate is not trusted, or is for another host" in done.stderr


def test_the_environments_proxy_is_used(workspace):
    file = certificate(workspace, "127.0.0.1")
    with Snowflake(certificate=file) as server, Proxy(server) as proxy:
        server.configure(workspace)
        assert pull(workspace, SSL_CERT_FILE=file, HTTPS_PROXY=proxy.url, NO_PROXY="127.0.0.1").returncode == 0
        assert proxy.requests == []
        assert pull(workspace, SSL_CERT_FILE=file, HTTPS_PROXY=proxy.url).returncode == 0
        assert proxy.requests[0]["path"] == f"127.0.0.1:{server.server_port}"


def decoded(part):
    return base64.urlsafe_b64decode(part + "==")


def connectors_tokens(key_file, accounts):
    script = (
        "import sys\n"
        "from cryptography.hazmat.primitives.serialization import load_pem_private_key\n"
        "from snowflake.connector.auth.keypair import AuthByKeyPair\n"
        "key = load_pem_private_key(open(sys.argv[1], 'rb').read(), b'open sesame')\n"
        "for account in sys.argv[2:]: print(AuthByKeyPair(key).prepare(account=account, user='ops_bot'))\n"
    )
    shell = 'source scripts/environment.sh && use_environment tests/connector-environment.yml && python -c "$@"'
    return subprocess.check_output(["bash", "-c", shell, "-", script, key_file, *accounts], cwd=ROOT, text=True).split()


def test_the_key_pair_token_is_that_of_snowflakes_own_driver(workspace, snowflake):
    accounts = ["myorg-my_acct", "xy12345.us-east-2.aws", "xy12345-abc.global"]
    workspace.write({"key.p8": pem("open sesame")})
    for account, theirs in zip(accounts, connectors_tokens(workspace.folder / "key.p8", accounts), strict=True):
        snowflake.configure(workspace, account=account, user="ops_bot", private_key_file="~/key.p8")
        assert pull(workspace, PRIVATE_KEY_PASSPHRASE="open sesame").returncode == 0
        headers = snowflake.requests[-1]["headers"]
        header, payload, signature = headers["Authorization"].removeprefix("Bearer ").split(".")
        KEY.public_key().verify(decoded(signature), f"{header}.{payload}".encode(), padding.PKCS1v15(), hashes.SHA256())
        claims, their_claims = json.loads(decoded(payload)), json.loads(decoded(theirs.split(".")[1]))
        assert json.loads(decoded(header)) == json.loads(decoded(theirs.split(".")[0]))
        assert claims | {"iat": 0, "exp": 0} == their_claims | {"iat": 0, "exp": 0}
        assert their_claims["iat"] <= claims["iat"] <= before().timestamp() < claims["exp"] <= claims["iat"] + 3600
        assert headers["X-Snowflake-Authorization-Token-Type"] == "KEYPAIR_JWT"


def test_values_come_from_where_snowflake_cli_takes_them(workspace, snowflake):
    def sent(**variables):
        assert dtplan(workspace, "pull", "-o", "out", **variables).returncode == 0
        return snowflake.requests[-1]["body"].get("role"), snowflake.requests[-1]["body"].get("warehouse")

    keys = snowflake.connection(authenticator="oauth", token_file_path="~/token", role="from_file")
    workspace.write(
        {"token": TOKEN + "\r\n", "home/config.toml": f'default_connection_name = "a"\n[connections.a]\n{keys}'}
    )
    assert sent(SNOWFLAKE_HOME="home", SNOWFLAKE_ROLE="generic", SNOWFLAKE_WAREHOUSE="gap") == ("FROM_FILE", "GAP")
    assert sent(SNOWFLAKE_HOME="home", SNOWFLAKE_CONNECTIONS_A_ROLE="own") == ("OWN", None)
    workspace.write({"home/connections.toml": "[a]\n" + snowflake.connection(**BY_TOKEN)})
    assert sent(SNOWFLAKE_HOME="home") == (None, None)
    alone = {"ACCOUNT": "a-b", "USER": "u", "HOST": "127.0.0.1", "PORT": str(snowflake.server_port), "PROTOCOL": "http"}
    alone |= {"HOME": "nowhere", "ROLE": "ci", "PRIVATE_KEY_RAW": pem().replace("\n", "\\n")}
    assert sent(**{f"SNOWFLAKE_{key}": value for key, value in alone.items()}) == ("CI", None)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (
            {"password": "s3cr3t"},
            "signs in with a password, which Snowflake's SQL API does not take. Set up a key pair",
        ),
        ({"password": "a long s3cr3t of several words is no token"}, "signs in with a password"),
        ({"authenticator": "workload_identity", "token": TOKEN}, "needs a `workload_identity_provider`"),
        (BY_IDENTITY, "has no `token` or `token_file_path`"),
        ({"authenticator": "externalbrowser"}, "signs in with EXTERNALBROWSER"),
        ({"account": "myorg.acct", **BY_TOKEN}, "write myorg-acct"),
        ({"host": "127.0.0.2", **BY_TOKEN}, "would send its token unencrypted"),
        ({"token": "s3cr3t\r\nX: y"}, "has a token with a space"),
        ({"user": "u", "private_key_file": "s3cr3t"}, "`private_key_file` that cannot be read"),
        ({"user": "u", "private_key_raw": "s3cr3t"}, "is not a private key"),
        ({"user": "u", "private_key_raw": pem("a")}, "set PRIVATE_KEY_PASSPHRASE"),
        (
            {"user": "u", "private_key_raw": pem("a"), "private_key_file_pwd": "s3cr3t"},
            "does not open with the passphrase",
        ),
    ],
)
def test_a_connection_that_cannot_work_says_what_to_set_up(workspace, snowflake, keys, cause):
    snowflake.configure(workspace, **keys)
    done = pull(workspace)
    assert (done.returncode, snowflake.requests) == (2, [])
    assert cause in done.stderr


@pytest.mark.parametrize(
    ("keys", "bearer", "kind"),
    [
        (BY_IDENTITY | {"token": TOKEN}, f"WIF.OIDC.{TOKEN}", "WORKLOAD_IDENTITY_FEDERATION"),
        (BY_IDENTITY | {"token": f"WIF.OIDC.{TOKEN}"}, f"WIF.OIDC.{TOKEN}", "WORKLOAD_IDENTITY_FEDERATION"),
        (
            BY_IDENTITY | {"workload_identity_provider": "GCP", "token": "old", "token_file_path": "~/token"},
            f"WIF.GCP.{TOKEN}",
            "WORKLOAD_IDENTITY_FEDERATION",
        ),
        ({"user": "u", "password": LONG_TOKEN}, LONG_TOKEN, "PROGRAMMATIC_ACCESS_TOKEN"),
        ({"authenticator": "snowflake", "password": LONG_TOKEN}, LONG_TOKEN, "PROGRAMMATIC_ACCESS_TOKEN"),
    ],
)
def test_a_workloads_token_and_a_token_in_password_sign_in(workspace, snowflake, keys, bearer, kind):
    snowflake.configure(workspace.write({"token": TOKEN + "\n"}), **keys)
    assert pull(workspace).returncode == 0
    headers = snowflake.requests[0]["headers"]
    assert (headers["Authorization"], headers["X-Snowflake-Authorization-Token-Type"]) == (f"Bearer {bearer}", kind)
    snowflake.faults = {"submit": [401]}
    assert ("takes no password" in pull(workspace).stderr) == ("password" in keys)


def test_a_missing_library_is_named(workspace, snowflake):
    assert "need libcurl; install it" in pull(workspace, DTPLAN_LIBCURL=os.devnull).stderr


def test_an_account_that_refuses_the_audit_is_an_alert(workspace, snowflake):
    snowflake.faults = {"submit": [401]}
    with Webhooks() as hooks:
        assert live_health(workspace, "--notify", SLACK_WEBHOOK_URL=hooks.url)["status"] == "unknown"
        card = json.dumps(hooks.take())
    assert "status 401" in card
    assert TOKEN not in card


def test_only_listed_errors_are_resumed_and_only_when_asked(workspace, snowflake):
    off = {"state": "suspended", "last_suspended_reason": "SUSPENDED_DUE_TO_ERRORS"}
    by_user = off | {"last_suspended_reason": "USER_SUSPENDED"}
    snowflake.data["SHOW TASKS"] = [
        task("by code", **off),
        task("TEXT", **off),
        task("BUG", **off),
        task("OFF", **by_user),
    ]
    errors = {"by code": ("630", "x"), "TEXT": ("1", "Lock wait"), "BUG": ("1630", "630"), "OFF": ("630", "x")}
    snowflake.data[FUNCTION] = [
        run(name, before(hours=1), "FAILED", ERROR_CODE=code, ERROR_MESSAGE=text)
        for name, (code, text) in errors.items()
    ]
    workspace.write({"dtplan.toml": '[health]\ntransient_errors = ["000630", "lock wait"]\n'})
    live_health(workspace)
    report = live_health(workspace, "--resume-tasks")
    assert [sql for sql in snowflake.executed if sql.startswith("ALTER")] == [
        "ALTER TASK OPS.ETL.TEXT RESUME",
        'ALTER TASK OPS.ETL."by code" RESUME',
    ]
    assert [entry["task_name"] for entry in report["suspended_tasks"] if entry["resumed"]] == ["TEXT", "by code"]


def test_print_sql_needs_no_connection_and_parses(workspace):
    text = dtplan(workspace, "pull", "--print-sql", "--days", 30).stdout
    assert "GRANT MONITOR ON ALL TASKS" in text
    assert Counter(type(statement).__name__ for statement in sqlglot.parse(text, "snowflake"))["Select"] == 9
