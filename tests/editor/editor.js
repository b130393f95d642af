// An editor on the protocol's own client library, with a project of its own on disk.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import protocol from "vscode-languageserver-protocol/node";
import { TextDocument } from "vscode-languageserver-textdocument";

export const ROOT = path.resolve(path.dirname(fileURLToPath(import.meta.url)), "../..");
export const BINARY = process.env.DTPLAN ?? path.join(ROOT, "build/quick/dtplan");

export const CAPABLE = {
  workspace: {
    workspaceEdit: { documentChanges: true, resourceOperations: ["create", "rename"] },
    workspaceFolders: true,
    codeLens: { refreshSupport: true },
    didChangeWatchedFiles: { dynamicRegistration: true },
  },
  textDocument: {
    publishDiagnostics: { relatedInformation: true, codeDescriptionSupport: true },
    codeAction: { disabledSupport: true },
    hover: { contentFormat: ["markdown"] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    rename: { prepareSupport: true },
  },
};

export const dynamic = (name, query, options = "") =>
  `CREATE OR REPLACE DYNAMIC TABLE ${name} TARGET_LAG = '1 hour' WAREHOUSE = wh ${options} AS\n${query};\n`;

/** A new folder that goes with the test. `files` are texts by path, or the name of a sample. */
export function project(t, files) {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dtplan-")));
  t.after(() => fs.rmSync(folder, { recursive: true, force: true }));
  if (typeof files === "string") fs.cpSync(path.join(ROOT, "samples", files), folder, { recursive: true });
  else for (const [name, text] of Object.entries(files)) write(path.join(folder, name), text);
  return folder;
}

export function write(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

/** Runs `use` with an editor on the project, and holds the server to a clean exit. */
export async function editing(t, files, use, { capabilities = CAPABLE, options = [], folders = true } = {}) {
  const editor = new Editor(project(t, files), project(t, {}), options);
  try {
    const uri = editor.uri("");
    editor.server = await editor.connection.sendRequest(protocol.InitializeRequest.type, {
      processId: process.pid,
      capabilities,
      rootUri: folders ? uri : null,
      workspaceFolders: folders ? [{ uri, name: "project" }] : null,
    });
    await editor.connection.sendNotification(protocol.InitializedNotification.type, {});
    await use(editor);
    await editor.connection.sendRequest(protocol.ShutdownRequest.type);
    await editor.connection.sendNotification(protocol.ExitNotification.type);
    assert.deepEqual(await editor.exit, [0, null]);
    assert.deepEqual(
      editor.messages.filter((message) => message.includes("internal error")),
      [],
    );
  } finally {
    editor.connection.dispose();
    editor.child.kill();
  }
}

class Editor {
  documents = new Map();
  diagnostics = new Map(); // by URI
  messages = [];
  requests = []; // the server's, as [method, params]

  constructor(folder, cache, options) {
    this.folder = folder;
    this.child = spawn(BINARY, ["lsp", ...options], {
      stdio: ["pipe", "pipe", "inherit"],
      env: { ...process.env, XDG_CACHE_HOME: cache },
    });
    this.exit = once(this.child, "exit");
    this.connection = protocol.createProtocolConnection(this.child.stdout, this.child.stdin);
    this.connection.onClose(() => this.connection.dispose());
    this.connection.onNotification(protocol.PublishDiagnosticsNotification.type, ({ uri, diagnostics }) => {
      this.diagnostics.set(uri, diagnostics);
    });
    this.connection.onNotification(protocol.ShowMessageNotification.type, ({ message }) => {
      this.messages.push(message);
    });
    for (const { type } of [protocol.RegistrationRequest, protocol.CodeLensRefreshRequest]) {
      this.connection.onRequest(type, (params) => void this.requests.push([type.method, params]));
    }
    this.connection.listen();
  }

  path = (name) => path.resolve(this.folder, name);
  uri = (name) => pathToFileURL(this.path(name)).href;
  name = (uri) => path.relative(this.folder, fileURLToPath(uri));
  text = (name) => this.document(name).getText();

  document(name) {
    return this.documents.get(name) ?? TextDocument.create("", "sql", 0, fs.readFileSync(this.path(name), "utf8"));
  }

  async open(name, text = this.text(name)) {
    this.documents.set(name, TextDocument.create(this.uri(name), "sql", 1, text));
    await this.connection.sendNotification(protocol.DidOpenTextDocumentNotification.type, {
      textDocument: { uri: this.uri(name), languageId: "sql", version: 1, text },
    });
  }

  async close(name) {
    this.documents.delete(name);
    await this.connection.sendNotification(protocol.DidCloseTextDocumentNotification.type, {
      textDocument: { uri: this.uri(name) },
    });
  }

  async change(name, contentChanges) {
    if (!this.documents.has(name)) await this.open(name);
    const version = this.document(name).version + 1;
    TextDocument.update(this.document(name), contentChanges, version);
    await this.connection.sendNotification(protocol.DidChangeTextDocumentNotification.type, {
      textDocument: { uri: this.uri(name), version },
      contentChanges,
    });
  }

  /** Types `text` over the first `old`. */
  replace = (name, old, text) => this.change(name, [{ range: this.range(name, old), text }]);

  /** Of the first `part`. A `|` in it narrows the range to that point. */
  range(name, part) {
    const start = this.text(name).indexOf(part.replace("|", ""));
    assert.ok(start >= 0, `${name} has no ${part}`);
    const [from, to] = part.includes("|") ? [part.indexOf("|"), part.indexOf("|")] : [0, part.length];
    return { start: this.document(name).positionAt(start + from), end: this.document(name).positionAt(start + to) };
  }

  /** "file: the text" */
  shown = ({ uri, range }) => `${this.name(uri)}: ${this.document(this.name(uri)).getText(range)}`;

  /** A request, such as protocol.HoverRequest, about the file and perhaps the start of a `part`. */
  ask({ type }, name, part, more = {}) {
    const at = part === undefined ? {} : { position: this.range(name, part).start };
    return this.connection.sendRequest(type, { textDocument: { uri: this.uri(name) }, ...at, ...more });
  }

  /** A file's diagnostics once the server has caught up, which it does before it answers any request. */
  async diagnosticsOf(name) {
    await this.ask(protocol.CodeLensRequest, name);
    return this.diagnostics.get(this.uri(name)) ?? [];
  }

  rulesOf = async (name) => (await this.diagnosticsOf(name)).map(({ code }) => code);

  /** Makes a WorkspaceEdit in the buffers, as an editor does. Only new and moved files touch the disk. */
  async apply({ changes = {}, documentChanges = [] }) {
    const plain = Object.entries(changes).map(([uri, edits]) => ({ textDocument: { uri, version: null }, edits }));
    for (const { kind, uri, oldUri, newUri, textDocument, edits } of [...plain, ...documentChanges]) {
      if (kind === "create") {
        write(fileURLToPath(uri), "");
      } else if (kind === "rename") {
        write(fileURLToPath(newUri), this.text(this.name(oldUri)));
        fs.rmSync(fileURLToPath(oldUri));
        if (this.documents.has(this.name(oldUri))) await this.close(this.name(oldUri));
      } else {
        const name = this.name(textDocument.uri);
        assert.equal(textDocument.version ?? this.document(name).version, this.document(name).version);
        await this.change(name, [{ text: TextDocument.applyEdits(this.document(name), edits) }]);
      }
    }
  }

  /** Waits, without asking the server anything, until `holds` is true. */
  async until(holds) {
    for (let tries = 0; !holds(); tries += 1) {
      assert.ok(tries < 6000, `it never held: ${holds}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }
}
