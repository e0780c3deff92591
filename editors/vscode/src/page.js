// The goal panel's HTML, from an answer to `metricfair/goal`.

const STYLE = `
  h2 { font-size: 1.15em; }
  h3 { font-size: 0.85em; margin: 1.3em 0 0.4em; text-transform: uppercase; opacity: 0.7; }
  div { font-family: var(--vscode-editor-font-family); white-space: pre-wrap; overflow-wrap: anywhere; margin: 0.25em 0; }
  b { color: var(--vscode-textLink-foreground); font-weight: normal; }`;

const escape = (text) => String(text).replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
const row = (text, label) => `<div>${label ? `<b>${escape(label)}</b>: ` : ""}${escape(text)}</div>`;
const section = (title, rows) => (rows.length ? `<h3>${escape(title)}</h3>${rows.join("")}` : "");

function variableRows(variables) {
  const bySort = new Map();
  for (const [name, sort] of Object.entries(variables)) bySort.set(sort, [...(bySort.get(sort) ?? []), name]);
  return [...bySort].map(([sort, names]) => row(sort, names.join(" ")));
}

function body({ result, variables, facts, goal, verdict, message }) {
  return [
    `<h2>${escape(result)}</h2>`,
    section("Variables", variableRows(variables)),
    section("Facts", facts.map(({ label, line, formula }) => row(formula, label || (line && `line ${line}`)))),
    section("Goal", goal ? [row(goal)] : []),
    section("Verdict", [verdict, message].filter(Boolean).map((text) => row(text))),
  ].join("");
}

function wrap(content) {
  return `<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>${STYLE}</style></head><body>${content}</body></html>`;
}

const notePage = (text) => wrap(`<p>${escape(text)}</p>`);
const NO_GOAL = "No goal here. Put the cursor in a lemma or a marked display that has no syntax error.";
const goalPage = (answer) => (answer ? wrap(body(answer)) : notePage(NO_GOAL));

module.exports = { goalPage, notePage };
