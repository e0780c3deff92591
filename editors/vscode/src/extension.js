// Starts `metricfair lsp`, and connects it to the gutter and the goal panel.
const { execFile } = require("node:child_process");
const path = require("node:path");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { Marks } = require("./marks");
const { GoalPanel } = require("./panel");

const DOCUMENTS = [
  { scheme: "file", language: "metricfair" },
  { scheme: "file", pattern: "**/*.tex" },
];

let client;
let launches = Promise.resolve();

/** A LaTeX file that does not speak of the checker is no reason to start it. */
function needsChecker(document) {
  if (!vscode.languages.match(DOCUMENTS, document)) return false;
  return document.languageId === "metricfair" || /%\s*metricfair/i.test(document.getText());
}

function configuredCommand() {
  const command = vscode.workspace.getConfiguration("metricfair").get("path").trim() || "metricfair";
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder && path.basename(command) !== command ? path.resolve(folder, command) : command;
}

async function explainFailure(command, error) {
  const cause =
    error.code === "ENOENT"
      ? `The command "${command}" was not found. Install metricfair-sym`
      : `The command "${command} lsp" does not run. Install the current metricfair-sym`;
  const advice = "or set the path to its metricfair command. Until then, proofs are not checked.";
  if (await vscode.window.showErrorMessage(`${cause}, ${advice}`, "Set the path")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "metricfair.path");
  }
}

async function launch(marks, panel, fileEvents) {
  if (client?.isRunning()) await client.stop().catch(console.error);
  client = undefined;
  marks.clear();
  const command = configuredCommand();
  // Not the open folder: Windows would look there for the command before it looks on the PATH.
  const options = { cwd: __dirname };
  try {
    await promisify(execFile)(command, ["lsp", "--help"], options);
  } catch (error) {
    explainFailure(command, error);
    return;
  }
  const server = { command, args: ["lsp"], options };
  client = new LanguageClient("metricfair", "metricfair", server, {
    documentSelector: DOCUMENTS,
    synchronize: { fileEvents },
  });
  client.onNotification("metricfair/verdicts", (report) => {
    marks.receive(report);
    panel.refresh();
  });
  await client.start();
}

async function askGoal({ document, selection }) {
  if (!vscode.languages.match(DOCUMENTS, document)) return null;
  if (!client?.isRunning()) throw new Error("The checker is not running.");
  return client.sendRequest("metricfair/goal", {
    textDocument: { uri: client.code2ProtocolConverter.asUri(document.uri) },
    position: client.code2ProtocolConverter.asPosition(selection.active),
  });
}

function activate(context) {
  const marks = new Marks(context);
  const panel = new GoalPanel(context, askGoal, () => client?.isRunning());
  const fileEvents = vscode.workspace.createFileSystemWatcher("**/*.{proof,tex}");
  let started = false;
  const restart = () => {
    started = true;
    launches = launches.then(() => launch(marks, panel, fileEvents)).catch(console.error);
  };
  const startFor = (document) => {
    if (!started && needsChecker(document)) restart();
  };
  context.subscriptions.push(
    fileEvents,
    vscode.commands.registerCommand("metricfair.showGoal", () => panel.show()),
    vscode.commands.registerCommand("metricfair.restart", restart),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidSaveTextDocument(startFor),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (started && change.affectsConfiguration("metricfair.path")) restart();
    }),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

function deactivate() {
  return client?.isRunning() ? client.stop() : undefined;
}

module.exports = { activate, deactivate };
