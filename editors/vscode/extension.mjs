// Starts `dtplan lsp` for VS Code. Every feature is the server's.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { commands, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const documentSelector = [
  ...["sql", "snowflake-sql", "jinja-sql", "terraform"].map((language) => ({ scheme: "file", language })),
  { scheme: "file", pattern: "**/*.{sql,tf}" },
];

/** @type {LanguageClient | undefined} */
let client;

// Starts and stops run one after another, so that no server is left behind.
let turn = Promise.resolve();

/** @param {string} message */
async function complain(message) {
  if (await window.showErrorMessage(message, "Open settings")) {
    await commands.executeCommand("workbench.action.openSettings", "dtplan");
  }
}

/**
 * Why the server would not start, if it would not.
 * @param {string} command
 * @param {string[]} args
 * @returns {Promise<string | undefined>}
 */
async function obstacle(command, args) {
  try {
    const cwd = workspace.workspaceFolders?.[0]?.uri.fsPath;
    await promisify(execFile)(command, [...args, "--help"], { cwd, timeout: 10_000 });
  } catch (error) {
    const { code, stderr, message } = /** @type {NodeJS.ErrnoException & { stderr?: string }} */ (error);
    return code === "ENOENT"
      ? `dtplan was not found as "${command}". Install it, or give its full path in the setting dtplan.path.`
      : `"${command} ${args.join(" ")}" cannot be started: ${stderr?.trim() || message}`;
  }
}

/** @param {import("vscode").OutputChannel} outputChannel */
async function start(outputChannel) {
  const settings = workspace.getConfiguration("dtplan");
  const command = settings.get("path", "") || "dtplan";
  const args = ["lsp", ...settings.get("arguments", /** @type {string[]} */ ([]))];
  const why = await obstacle(command, args);
  if (why) return void complain(why);
  client = new LanguageClient("dtplan", "dtplan", { command, args }, { documentSelector, outputChannel });
  await client.start();
}

async function stop() {
  const running = client;
  client = undefined;
  if (running?.needsStop()) await running.dispose();
}

/** @param {() => Promise<void>} step */
function inTurn(step) {
  turn = turn.then(step).catch((error) => void complain(`dtplan: ${error.message}`));
  return turn;
}

/** @param {import("vscode").ExtensionContext} context */
export function activate(context) {
  const outputChannel = window.createOutputChannel("dtplan");
  const restart = () => {
    inTurn(stop);
    return inTurn(() => start(outputChannel));
  };
  context.subscriptions.push(
    outputChannel,
    commands.registerCommand("dtplan.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("dtplan") && restart()),
  );
  return restart();
}

export function deactivate() {
  return inTurn(stop);
}
