// usage: node vscode_stand_in.js EXTENSION PROJECT SETTINGS
// Activates the extension, restarts it, and prints its errors and how often the project's EXCEPT was reported.
import Module, { createRequire } from "node:module";
import { fileURLToPath, pathToFileURL } from "node:url";

const [extension, project, settings] = process.argv.slice(2);

/** Any member that is not given can be called, constructed and extended, and does nothing. */
function lenient(given) {
  return new Proxy(given, {
    get: (target, key) => {
      if (key in target || key === "then" || typeof key === "symbol") return target[key];
      return (target[key] = lenient(function () {
        return new.target ? undefined : lenient({});
      }));
    },
  });
}

const seen = { errors: [], rounds: 0 };
const commands = new Map();
let answered;
const uri = (text) => ({ scheme: "file", fsPath: fileURLToPath(text), toString: () => text });
const vscode = lenient({
  version: "1.82.0",
  env: { appName: "stand-in", language: "en" },
  EventEmitter: class {
    event = () => lenient({});
    fire() {}
    dispose() {}
  },
  CancellationTokenSource: class {
    token = { isCancellationRequested: false };
    cancel() {}
  },
  Uri: lenient({ parse: uri }),
  commands: lenient({ registerCommand: (name, run) => commands.set(name, run) }),
  window: lenient({
    visibleTextEditors: [],
    tabGroups: lenient({ all: [] }),
    showErrorMessage: async (message) => {
      seen.errors.push(message);
      answered();
    },
  }),
  workspace: lenient({
    textDocuments: [],
    notebookDocuments: [],
    workspaceFolders: [{ name: "project", uri: uri(pathToFileURL(project).href) }],
    getConfiguration: () => ({ get: (key, fallback) => JSON.parse(settings)[key] ?? fallback }),
  }),
  languages: lenient({
    createDiagnosticCollection: () => {
      let counted = false;
      return lenient({
        set: (_, diagnostics) => {
          if (counted || !diagnostics.some(({ code }) => (code?.value ?? code) === "set-difference")) return;
          counted = true;
          seen.rounds++;
          answered();
        },
      });
    },
  }),
});

const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
const loaded = createRequire(import.meta.url)(extension);
for (const step of [() => loaded.activate({ subscriptions: [] }), () => commands.get("dtplan.restart")()]) {
  await Promise.all([new Promise((resolve) => (answered = resolve)), step()]);
}
await loaded.deactivate();
process.stdout.write(JSON.stringify(seen));
