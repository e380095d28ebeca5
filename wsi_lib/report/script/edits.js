// The user's corrections: a list of steps that the browser stores. Undo drops the last one.
//
// A step has its `word`, a `note` for people, and what senses.js makes of it.

import { report } from "./data.js";

const STORE = `wsi-report ${report.id}`;

// `saved` is the number of steps in the last download, or -1 once one of those is undone.
export const edits = { steps: [], saved: 0, stored: true };

export function restoreEdits() {
  try {
    Object.assign(edits, JSON.parse(localStorage.getItem(STORE)));
  } catch {
    edits.stored = false;
  }
}

function storeEdits() {
  try {
    localStorage.setItem(STORE, JSON.stringify({ steps: edits.steps, saved: edits.saved }));
    edits.stored = true;
  } catch {
    edits.stored = false;
  }
  dispatchEvent(new Event("edited"));
}

export function edit(word, note, change) {
  edits.steps.push({ word: word.number, note, ...change });
  storeEdits();
}

export function undo() {
  const step = edits.steps.pop();
  if (edits.saved > edits.steps.length) edits.saved = -1;
  storeEdits();
  return step;
}

export function markSaved() {
  edits.saved = edits.steps.length;
  storeEdits();
}

export function stepsOf(number) {
  return edits.steps.filter((step) => step.word === number);
}
