// Starting the page, and showing what its address names: #index, or a word such as #w3.

import { report } from "./data.js";
import { fill, keepingFocus, make } from "./dom.js";
import { edits, markSaved, restoreEdits, undo } from "./edits.js";
import { indexView, wordLinks } from "./index.js";
import { count } from "./numbers.js";
import { saveTable } from "./save.js";
import { startTheme } from "./theme.js";
import { printedWord, wordView } from "./word.js";

const MOST_LISTED = 60; // words in the list at the side, and on paper

const byId = (id) => document.getElementById(id);
const [mainPart, sideList] = ["main", "nav"].map((name) => document.querySelector(name));
const listable = report.words.length > 1 && report.words.length <= MOST_LISTED;
const unsaved = () => edits.steps.length !== edits.saved;
let redrawView;

// The number of the word that is shown, or null for the index.
function shownWord() {
  const number = Number(location.hash.match(/^#w(\d+)$/)?.[1]) - 1;
  if (report.words[number]) return number;
  return location.hash === "#index" || report.opensOnIndex ? null : 0;
}

function drawFrame() {
  const [last, number] = [edits.steps.at(-1), shownWord()];
  const risk = edits.stored ? "not saved" : "not saved, and this browser cannot keep them";
  const state = `${count(edits.steps.length, "change")}, ${unsaved() ? risk : "saved"}`;
  byId("state").textContent = last || unsaved() ? state : "";
  byId("undo").disabled = !last;
  byId("undo").title = last ? `${report.words[last.word].name}: ${last.note}` : "";
  byId("save").classList.toggle("urgent", unsaved());
  byId("to-index").hidden = number === null || !(report.words[1] || report.opensOnIndex);
  sideList.hidden = number === null || !listable;
  if (!sideList.hidden) fill(sideList, wordLinks(number));
}

function showView() {
  drawFrame();
  redrawView = shownWord() === null ? indexView(mainPart) : wordView(mainPart, shownWord());
}

function redrawAll() {
  drawFrame();
  keepingFocus(redrawView);
}

byId("undo").onclick = () => {
  const { word } = undo();
  if (word !== shownWord()) location.hash = `#w${word + 1}`;
};
byId("save").onclick = () => {
  saveTable();
  markSaved();
};
addEventListener("edited", redrawAll);
addEventListener("storage", () => {
  restoreEdits(); // another tab has changed them
  redrawAll();
});
addEventListener("hashchange", () => {
  showView();
  if (!history.state) scrollTo(0, 0);
});
addEventListener("beforeunload", (event) => {
  if (unsaved() && !edits.stored) event.preventDefault();
});
addEventListener("beforeprint", () => {
  const others = listable ? [...report.words.keys()].filter((n) => n !== shownWord()) : [];
  mainPart.append(make("div", { id: "printed" }, others.map(printedWord)));
});
addEventListener("afterprint", () => byId("printed")?.remove());

restoreEdits();
startTheme(byId("theme"));
document.querySelector(".toolbar").hidden = false;
showView();
