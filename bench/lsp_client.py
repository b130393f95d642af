"""The least of an editor: it declares no capabilities, and sends whole texts."""

import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

Message = dict[str, Any]


class LspClient:
    def __init__(self, binary: Path, folder: Path, cache: Path) -> None:
        self.folder = folder
        self.diagnostics: dict[str, list[Message]] = {}  # by URI
        self.versions: dict[str, int] = {}  # of the open files, by name
        self.requests = 0
        environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
        self.server = subprocess.Popen([binary, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.request("initialize", {"rootUri": folder.as_uri(), "capabilities": {}})
        self.notify("initialized", {})

    def write(self, data: bytes) -> None:
        assert self.server.stdin
        self.server.stdin.write(data)
        self.server.stdin.flush()

    def send(self, message: Message) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Message) -> None:
        self.send({"method": method, "params": params})

    def wait_for(self, is_it: Callable[[Message], bool]) -> Message:
        assert self.server.stdout
        while header := self.server.stdout.readline():
            self.server.stdout.readline()
            message: Message = json.loads(self.server.stdout.read(int(header.split(b":")[1])))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.diagnostics[message["params"]["uri"]] = message["params"]["diagnostics"]
            if is_it(message):
                return message
        raise RuntimeError(f"the server ended with status {self.server.wait()}")

    def request(self, method: str, params: Message) -> Message:
        self.requests += 1
        self.send({"id": self.requests, "method": method, "params": params})
        return self.wait_for(lambda message: message.get("id") == self.requests)

    def document(self, name: str) -> Message:
        return {"uri": (self.folder / name).as_uri()}

    def type(self, name: str, text: str) -> None:
        """Opens the file with this text, or changes it."""
        version = self.versions[name] = self.versions.get(name, 0) + 1
        document = {**self.document(name), "version": version}
        if version == 1:
            self.notify("textDocument/didOpen", {"textDocument": {**document, "languageId": "sql", "text": text}})
        else:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def close(self, name: str) -> None:
        del self.versions[name]
        self.notify("textDocument/didClose", {"textDocument": self.document(name)})

    def first_diagnostics(self, name: str) -> list[Message]:
        """Those that come first for the text that was last typed."""
        wanted = {**self.document(name), "version": self.versions[name]}.items()
        found: list[Message] = self.wait_for(lambda it: it.get("params", {}).items() >= wanted)["params"]["diagnostics"]
        return found

    def catch_up(self) -> None:
        """The server publishes all that is due before it answers a request."""
        self.request("textDocument/codeLens", {"textDocument": self.document("no such file")})

    def end(self) -> int:
        self.request("shutdown", {})
        self.notify("exit", {})
        self.server.communicate()
        return self.server.returncode
