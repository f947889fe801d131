// The list of pass executions or functions, and the diff of the chosen one. Only the rows in view
// exist, so thousands of entries cost no more than ten. Text is never parsed as HTML.
"use strict";

const ROW_PIXELS = 44;
const CONTEXT_PIXELS = 84; // The heading and three lines.
const ROWS_AT_ONCE = 500;
const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

// A line that was rewritten still starts with its name, or its opcode.
const startOf = (line) => /\S*/.exec(line.trimStart())[0];

// The rows for a run of removed lines, and the run of added lines in their place.
function pairUp(oldLines, newLines, rows) {
  const newStarts = Object.create(null);
  for (const start of newLines.map(startOf)) newStarts[start] = (newStarts[start] ?? 0) + 1;
  const oldStarts = new Set(oldLines.map(startOf));
  let at = 0;
  for (const added of newLines) {
    const start = startOf(added);
    while (oldStarts.has(start) && at < oldLines.length && !newStarts[startOf(oldLines[at])]) {
      rows.push({ removed: oldLines[at++] });
    }
    const isFree = at < oldLines.length &&
      (startOf(oldLines[at]) === start || !newStarts[startOf(oldLines[at])]);
    rows.push({ removed: isFree ? oldLines[at++] : undefined, added });
    newStarts[start]--;
  }
  for (const removed of oldLines.slice(at)) rows.push({ removed });
}

// The lines of a unified diff, as rows of a left and a right.
function sideBySide(diff) {
  const [rows, oldLines, newLines] = [[], [], []];
  for (const line of diff ? diff.split("\n") : []) {
    if (line[0] === "+" || line[0] === "-") {
      (line[0] === "+" ? newLines : oldLines).push(line.slice(1));
    } else {
      pairUp(oldLines.splice(0), newLines.splice(0), rows);
      rows.push(line[0] === "@" ? { header: line } : { kept: line.slice(1) });
    }
  }
  pairUp(oldLines, newLines, rows);
  return rows;
}

// Marks the words of `text` that lie between what it shares with `other`.
function changedCell(className, tag, text, other) {
  if (text === undefined) return make("td", "");
  if (other === undefined) return make("td", className, text);
  const [own, others] = [text, other].map((each) => each.split(/([\s,()]+)/));
  const most = Math.min(own.length, others.length);
  let head = 0;
  let tail = 0;
  while (head < most && own[head] === others[head]) head++;
  while (head + tail < most && own.at(-1 - tail) === others.at(-1 - tail)) tail++;
  const end = own.length - tail;
  const part = (from, to) => own.slice(from, to).join("");
  return make("td", className, part(0, head), make(tag, "", part(head, end)), part(end));
}

function diffRow({ header, kept, removed, added }) {
  if (header !== undefined) {
    return make("tr", "", Object.assign(make("th", "", header), { colSpan: 2 }));
  }
  if (kept !== undefined) return make("tr", "", make("td", "", kept), make("td", "", kept));
  return make("tr", "", changedCell("removed", "del", removed, added),
    changedCell("added", "ins", added, removed));
}

function showDiff(entry) {
  const pane = byId("diff");
  const rows = sideBySide(entry?.diff);
  const table = make("table", "", make("tr", "", make("th", "", "before"), make("th", "", "after")));
  const more = make("button", "");
  more.onclick = () => {
    table.append(...rows.splice(0, ROWS_AT_ONCE).map(diffRow));
    more.textContent = `Show more (${rows.length} lines are left)`;
    more.hidden = !rows.length;
  };
  byId("chosen").textContent = entry ? `${entry.title} ${entry.detail}` : "Nothing matches.";
  pane.replaceChildren(...(rows.length ? [table, more] : []));
  if (entry && !rows.length) pane.append(make("p", "hint", "There is no diff to show."));
  more.onclick();
  scrollToFirstChange(pane);
}

// A short function is shown whole, so its first change may be far down.
function scrollToFirstChange(pane) {
  pane.scrollTop = 0;
  const change = pane.querySelector(".removed, .added");
  if (!change) return;
  const depth = change.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (depth > CONTEXT_PIXELS * 1.5) pane.scrollTop = depth - CONTEXT_PIXELS;
}

class EntryList {
  constructor(entries) {
    this.all = this.shown = entries;
    this.box = byId("entries");
    this.box.onscroll = window.onresize = () => this.draw();
    this.box.onkeydown = (event) => this.press(event);
    byId("filter").oninput = () => this.filter();
    // After Back, a browser refills the filter some time after this script has run.
    window.onpageshow = () => setTimeout(() => this.filter());
    byId("filter").onkeydown = ({ key }) => {
      if (!["Enter", "ArrowDown"].includes(key)) return;
      this.box.focus();
      this.reveal(this.at);
    };
    this.chosen = entries.find((entry) => entry.role);
    this.filter();
  }

  // Keeps the entries that have all of the words, in any order.
  filter() {
    const query = byId("filter").value;
    if (query === this.query) return;
    this.query = query;
    const words = query.toLowerCase().match(/\S+/g) ?? [];
    this.shown = this.all.filter((entry) => words.every((word) =>
      [entry.title, entry.detail, entry.diff].some((text) => text.toLowerCase().includes(word))));
    byId("extent").style.height = `${this.shown.length * ROW_PIXELS}px`;
    byId("count").textContent = `${this.shown.length} of ${this.all.length}`;
    const at = this.shown.indexOf(this.chosen);
    this.box.scrollTop = (at + 0.5) * ROW_PIXELS - this.box.clientHeight / 2;
    this.choose(at);
  }

  choose(wanted) {
    this.at = Math.max(0, Math.min(wanted, this.shown.length - 1));
    this.chosen = this.shown[this.at] ?? this.chosen;
    const top = this.at * ROW_PIXELS;
    const least = top + ROW_PIXELS - this.box.clientHeight;
    this.box.scrollTop = Math.min(top, Math.max(this.box.scrollTop, least));
    this.box.setAttribute("aria-activedescendant", `entry${this.at}`);
    this.draw();
    showDiff(this.shown[this.at]);
  }

  // For a choice by the reader, who then wants to see the diff.
  reveal(wanted) {
    this.choose(wanted);
    byId("panes").scrollIntoView({ block: "nearest" });
  }

  press(event) {
    const page = Math.floor(this.box.clientHeight / ROW_PIXELS);
    const move = {
      ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity,
    }[event.key];
    if (!move) return;
    event.preventDefault();
    this.reveal(this.at + move);
  }

  row(entry, index) {
    const count = (pattern) => entry.diff.match(pattern)?.length ?? 0;
    const row = make("div", entry.role ? "culprit" : "",
      make("b", "", entry.title), make("small", "", `+${count(/^\+/gm)} −${count(/^-/gm)}`),
      make("small", "", entry.detail), make("small", "", make("em", "", entry.role)));
    Object.assign(row, {
      id: `entry${index}`, role: "option", ariaSelected: index === this.at,
      ariaPosInSet: index + 1, ariaSetSize: this.shown.length, onclick: () => this.reveal(index),
    });
    Object.assign(row.style, { top: `${index * ROW_PIXELS}px`, height: `${ROW_PIXELS}px` });
    return row;
  }

  draw() {
    const first = Math.floor(this.box.scrollTop / ROW_PIXELS);
    const inView = this.shown.slice(first, first + this.box.clientHeight / ROW_PIXELS + 2);
    byId("extent").replaceChildren(...inView.map((entry, n) => this.row(entry, first + n)));
  }
}

if (byId("data")) {
  new EntryList(JSON.parse(byId("data").textContent));
  document.onkeydown = (event) => {
    if (event.key !== "/" || event.target === byId("filter")) return;
    event.preventDefault();
    byId("filter").focus();
  };
}
