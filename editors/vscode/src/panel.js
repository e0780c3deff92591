// The panel that shows the facts and the goal at the cursor.
const vscode = require("vscode");
const { goalPage, notePage } = require("./page");

const PAUSE_MS = 50;

class GoalPanel {
  /** `ask(editor)` resolves to the goal at that editor's cursor. The panel opens by itself once, when `isReady()`. */
  constructor(context, ask, isReady) {
    this.isReady = isReady;
    this.ask = ask;
    this.requests = 0;
    context.subscriptions.push(
      vscode.window.onDidChangeActiveTextEditor(() => this.refresh()),
      vscode.window.onDidChangeTextEditorSelection(() => this.refresh()),
    );
  }

  show() {
    this.wasShown = true;
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      this.panel = vscode.window.createWebviewPanel("metricfair.goal", "Goal", place, { localResourceRoots: [] });
      this.panel.webview.html = goalPage(null);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.refresh();
  }

  refresh() {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.update(), PAUSE_MS);
  }

  async update() {
    // With no active editor the focus may be in the panel, so its text stays.
    const editor = vscode.window.activeTextEditor;
    if (!editor) return;
    if (!this.wasShown && this.isReady() && editor.document.languageId === "metricfair") this.show();
    if (!this.panel) return;
    const request = ++this.requests;
    const html = await this.ask(editor).then(goalPage, (error) => notePage(error.message));
    if (this.panel && request === this.requests) this.panel.webview.html = html;
  }
}

module.exports = { GoalPanel };
