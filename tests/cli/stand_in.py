"""Local servers that follow the documented protocols of Snowflake's SQL API, of Slack and of a proxy."""

import gzip
import json
import os
import re
import select
import socket
import ssl
import threading
import uuid
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlparse

from account_data import as_text

LIMIT = 10_000
PARTITION_ROWS = 3_000
TOKEN = "t0k3n-s3cr3t"
BY_TOKEN = {"authenticator": "PROGRAMMATIC_ACCESS_TOKEN", "token": TOKEN}


def environment(workspace, **variables):
    """Nothing of this machine's, so that no proxy, connection or webhook of its own is ever used."""
    return {"PATH": os.environ["PATH"], "HOME": str(workspace.folder), **variables}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.body = json.loads(body) if body else None
        self.server.requests.append(
            {"method": self.command, "path": self.path, "headers": self.headers, "body": self.body}
        )
        self.server.respond(self)

    do_GET = do_POST = do_CONNECT = respond

    def reply(self, status, body=b"", headers=None, cut=False):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        if (headers or {}).get("Content-Encoding") == "gzip":
            body = gzip.compress(body, 1)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)
        self.close_connection = cut


class Server(ThreadingHTTPServer):
    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.scheme = "https" if certificate else "http"
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.url = f"{self.scheme}://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass  # clients hang up on purpose here


class Webhooks(Server):
    """Takes posts on any path. `answers` holds (status, body, headers) for the next ones."""

    def __init__(self):
        super().__init__()
        self.answers = []

    def respond(self, handler):
        handler.reply(*(self.answers.pop(0) if self.answers else (200, b"ok")))

    def take(self):
        posts, self.requests = self.requests, []
        return [(post["path"], post["body"]) for post in posts]


class Proxy(Server):
    """Tunnels to one local server, and to nothing else."""

    def __init__(self, target):
        super().__init__()
        self.target = target.server_address

    def respond(self, handler):
        handler.send_response(200)
        handler.end_headers()
        handler.close_connection = True
        with socket.create_connection(self.target) as far:
            other = {far: handler.connection, handler.connection: far}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def encode(value):
    if isinstance(value, datetime):
        return f"{int(value.timestamp())}.{value.microsecond:06}000"
    return None if value is None else as_text(value)


class SqlError(Exception):
    pass


class Snowflake(Server):
    """`data` maps a part of a statement to its rows. `faults` maps a kind of request ("submit", "poll" or "partition")
    to what goes wrong with the next ones: a status, "drop", "cut", "half", "short", "hang" or None."""

    def __init__(self, data=None, certificate=None):
        super().__init__(certificate)
        self.data = data or {}
        self.faults = {}
        self.denied = ()
        self.executed = []
        self.results = {}
        self.handles = {}

    def connection(self, **keys):
        defaults = {"account": "myorg-acct", "host": "127.0.0.1", "port": self.server_port, "protocol": self.scheme}
        return "".join(f"{key} = {json.dumps(value)}\n" for key, value in (defaults | keys).items())

    def configure(self, workspace, **keys):
        """Makes this the connection `prod` of a user whose home is the workspace."""
        workspace.write({".snowflake/connections.toml": "[prod]\n" + self.connection(**keys or BY_TOKEN)})
        (workspace.folder / ".snowflake/connections.toml").chmod(0o600)

    def respond(self, handler):
        url = urlparse(handler.path)
        query = {key: values[0] for key, values in parse_qs(url.query).items()}
        if url.path.endswith("/cancel"):
            return handler.reply(200, {"code": "000604"})
        kind = "submit" if handler.command == "POST" else "partition" if "partition" in query else "poll"
        fault = self.faults[kind].pop(0) if self.faults.get(kind) else None
        if isinstance(fault, int) and fault != 202:
            message = f"refused {handler.headers['Authorization']}"
            return handler.reply(fault, {"code": "390505", "message": message})
        try:
            handle = self.submit(handler.body, query) if kind == "submit" else url.path.split("/")[-1]
        except SqlError as error:
            return handler.reply(422, {"code": "002003", "sqlState": "02000", "message": str(error)})
        self.answer(handler, handle, int(query.get("partition", 0)), fault)

    def answer(self, handler, handle, partition, fault):
        body = self.partition(handle, partition)
        if fault == 202:
            handler.reply(202, {"code": "333334", "statementHandle": handle})
        elif fault == "hang":
            handler.connection.recv(1)
        elif fault == "drop":
            handler.close_connection = True
        elif fault == "half":
            handler.reply(200, json.dumps(body).encode()[:-20])
        else:
            if fault == "short":
                body["data"] = body["data"][1:]
            handler.reply(200, body, {"Content-Encoding": "gzip"} if partition else {}, cut=fault == "cut")

    def submit(self, body, query):
        if query.get("retry") != "true" or query["requestId"] not in self.handles:
            handle = self.handles[query["requestId"]] = str(uuid.uuid4())
            self.executed.append(body["statement"])
            self.results[handle] = self.execute(
                body["statement"], [b["value"] for b in body.get("bindings", {}).values()]
            )
        return self.handles[query["requestId"]]

    def execute(self, sql, bindings):
        assert sql.count("?") == len(bindings)
        if any(part in sql for part in self.denied):
            raise SqlError("Object does not exist or not authorized.")
        if sql.startswith("SHOW"):
            return self.show(sql)
        rows = next((rows for part, rows in self.data.items() if part in sql), [])
        if len(bindings) == 2 and rows:
            column = "SCHEDULED_TIME" if "task_history" in sql else "DATA_TIMESTAMP"
            start, end = (datetime.fromisoformat(value.replace("Z", "+00:00")) for value in bindings)
            rows = sorted(
                (row for row in rows if start <= row[column] <= end), key=lambda row: row[column], reverse=True
            )
        return rows[:LIMIT] if "result_limit" in sql else rows

    def show(self, sql):
        pattern = r"SHOW (.+?)(?: IN (?:ACCOUNT|\w+ (\S+)))?(?: LIMIT (\d+))?(?: FROM '(.*)')?"
        what, scope, limit, after = re.fullmatch(pattern, sql).groups()
        scope = [part.strip('"') for part in scope.split(".")] if scope else []
        listed = self.data.get("SHOW TASKS" if what in ("DATABASES", "SCHEMAS") else f"SHOW {what}", [])
        rows = [row for row in listed if [row.get("database_name"), row.get("schema_name")][: len(scope)] == scope]
        if what in ("DATABASES", "SCHEMAS"):
            return [{"name": name} for name in sorted({row[f"{what[:-1].lower()}_name"] for row in rows})]
        rows = sorted((row for row in rows if row["name"] > (after or "")), key=lambda row: row["name"])
        if not limit and len(rows) > LIMIT:
            raise SqlError("The result set size exceeded the max number of rows(10000)")
        return rows[: int(limit or LIMIT)]

    def partition(self, handle, number):
        rows = self.results[handle]
        parts = [rows[i : i + PARTITION_ROWS] for i in range(0, len(rows), PARTITION_ROWS)] or [[]]
        data = {"data": [[encode(value) for value in row.values()] for row in parts[number]]}
        if number > 0:
            return data
        columns = [
            {"name": name, "type": "timestamp_ltz" if any(isinstance(r[name], datetime) for r in rows) else "text"}
            for name in (rows[0] if rows else ["name"])
        ]
        description = {"numRows": len(rows), "rowType": columns, "partitionInfo": [{"rowCount": len(p)} for p in parts]}
        return {"code": "090001", "statementHandle": handle, "resultSetMetaData": description} | data
