// "Save": the table of formats/answers.py, with the corrections. Tests hold the two equal.

import { readWord, report, skippedRows } from "./data.js";
import { make } from "./dom.js";
import { NONE, settle } from "./senses.js";

const HEADER = ["id", "word", "target", "sense", "confidence", "text", "label", "occurrence"];

// As `spreadsheets.protect`: an apostrophe keeps a spreadsheet from running the cell.
function csvCell(value) {
  const text = String(value);
  const safe = /^'*[=+\-@\t\r]/.test(text) && !/^[-+][0-9.,]*$/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function wordRows(number) {
  const word = settle(readWord(number));
  const times = new Map();
  for (const sense of word.senses) {
    const label = sense.terms.join(", ");
    times.set(label, (times.get(label) ?? 0) + 1);
    sense.label = label && times.get(label) > 1 ? `${label} (${times.get(label)})` : label;
  }
  return word.uses.map(({ sense, ...use }) => {
    const none = sense.id === NONE;
    const label = none && !use.byHand ? use.remark : sense.label;
    const answer = { sense: none ? "none" : sense.name, label };
    return { ...use, ...answer, word: word.name, language: word.language };
  });
}

export function saveTable() {
  const skipped = skippedRows().map((row) => ({ ...row, label: `(${row.reason})`, occurrence: 1 }));
  const rows = [...report.words.flatMap((_, number) => wordRows(number)), ...skipped];
  const ours = rows.some((row) => row.occurrence > 1) ? [...HEADER] : HEADER.slice(0, -1);
  // The column or option that told the language is not in the report.
  const foreign = report.words.some(({ language }) => language !== "en");
  if (foreign && !report.columns.includes("language")) ours.push("language");
  const cells = (row) => [...ours.map((name) => row[name] ?? ""), ...row.cells];
  const records = [[...ours, ...report.columns], ...rows.sort((a, b) => a.row - b.row).map(cells)];
  const lines = records.map((record) => `${record.map(csvCell).join()}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  const stem = decodeURIComponent(location.pathname).replace(/.*\/|\.html?$/gi, "");
  make("a", { href, download: `${stem || "senses"}-corrected.csv` }).click();
}
