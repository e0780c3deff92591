// A mark in the gutter for each verdict.
const vscode = require("vscode");

// From the worst to the best: a line with several verdicts shows the worst.
const KINDS = ["failed", "open", "proved"];

function kindOf(verdict) {
  if (verdict === "proved") return "proved";
  return ["refuted", "undefined", "flawed"].includes(verdict) ? "failed" : "open";
}

class Marks {
  constructor(context) {
    this.latest = new Map();
    this.decorations = KINDS.map((kind) =>
      vscode.window.createTextEditorDecorationType({
        gutterIconPath: context.asAbsolutePath(`marks/${kind}.svg`),
        gutterIconSize: "80%",
      }),
    );
    context.subscriptions.push(
      ...this.decorations,
      vscode.window.onDidChangeVisibleTextEditors(() => this.draw()),
      vscode.workspace.onDidChangeTextDocument(() => this.draw()),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.latest.delete(uri.toString())),
    );
  }

  receive(report) {
    this.latest.set(vscode.Uri.parse(report.uri).toString(), report);
    this.draw();
  }

  clear() {
    this.latest.clear();
    this.draw();
  }

  draw() {
    for (const editor of vscode.window.visibleTextEditors) {
      const report = this.latest.get(editor.document.uri.toString());
      // A tick must never stand beside text that has changed since it was checked.
      const verdicts = report?.version === editor.document.version ? report.verdicts : [];
      const marked = new Set();
      KINDS.forEach((kind, index) => {
        const ranges = [];
        for (const { line, verdict } of verdicts) {
          if (kindOf(verdict) !== kind || marked.has(line)) continue;
          marked.add(line);
          ranges.push(new vscode.Range(line, 0, line, 0));
        }
        editor.setDecorations(this.decorations[index], ranges);
      });
    }
  }
}

module.exports = { Marks };
