// The index of words, and the short list of them beside a word's page.

import { loadWord, report } from "./data.js";
import { bar, button, fill, keepingFocus, make, table, tag } from "./dom.js";
import { stepsOf } from "./edits.js";
import { sortedBy } from "./filters.js";
import { count } from "./numbers.js";
import { COLOURS, colourOf, countSenses, NONE, settle } from "./senses.js";
import { fold } from "./text.js";
import { scoreSection } from "./word.js";

const ROWS = 100;
const LABELS = 5;

// A word as it stands. Only one that has been corrected needs to be read.
function listing(listed, number) {
  if (!stepsOf(number).length) {
    const senses = listed.senses.map((sense) => ({ ...sense, colour: colourOf(sense.id) }));
    return { ...listed, number, senses };
  }
  const word = settle(loadWord(number));
  const real = word.senses.filter(({ id }) => id !== NONE).slice(0, COLOURS);
  const senses = real.map((sense) => ({ ...sense, size: sense.members.length }));
  return { ...listed, number, senses, count: countSenses(word) };
}

const wordLink = ({ name, number, language }, ...more) =>
  make("a", { href: `#w${number + 1}` }, make("span", { lang: language }, name), more);
const sharesBar = ({ senses }) => bar(senses.map(({ colour, size }) => [colour, size]));

export function wordLinks(current) {
  return report.words.map(listing).map((word) => {
    const link = wordLink(word, sharesBar(word));
    link.ariaCurrent = word.number === current ? "page" : null;
    return link;
  });
}

function labelsCell(word) {
  const label = (sense) => make("span", {}, tag(sense), " ", sense.terms.slice(0, 3).join(", "));
  const rest = word.count > LABELS && make("span", {}, `and ${word.count - LABELS} more`);
  const labels = make(
    "div",
    { lang: word.language },
    word.senses.slice(0, LABELS).map(label),
    rest,
  );
  return make("td.labels", {}, sharesBar(word), labels);
}

function written(value) {
  if (typeof value !== "number") return String(value ?? "");
  if (Number.isInteger(value) || Math.abs(value) >= 100)
    return Math.round(value).toLocaleString("en");
  return Math.abs(value) < 0.001 ? value.toExponential(1) : value.toFixed(3);
}

// Each column is its title and a function from a word to its value.
function indexColumns() {
  const sampled = report.words.some((word) => word.frequency > word.size);
  return [
    ["word", (word) => word.name],
    ["frequency", (word) => word.frequency],
    ...(sampled ? [["uses", (word) => word.size]] : []),
    ["senses", (word) => word.count],
    ...report.facts.map((title) => [title, (word) => word.facts[title] ?? null]),
  ];
}

// Fills `main`, and gives a function that redraws it after a correction.
export function indexView(main) {
  const view = { query: "", column: null, direction: 1, length: ROWS, ...history.state?.index };
  const columns = indexColumns();
  const box = make("input", { type: "search", autocomplete: "off", value: view.query });
  const [status, holder] = [make("p.note", { role: "status" }), make("div")];
  const more = button("Show more", () => change({ length: view.length + 2 * ROWS }));

  function change(changes) {
    history.replaceState({ index: Object.assign(view, changes) }, "");
    keepingFocus(redraw);
  }

  function header([title, value], column) {
    const first = typeof value(report.words[0]) === "string" || title === "p_value" ? 1 : -1;
    const direction = view.column === column ? -view.direction : first;
    const sort = button(title, () => change({ column, direction }), { id: `sort-${column}` });
    const order = view.direction > 0 ? "ascending" : "descending";
    return make("th", { scope: "col", ariaSort: view.column === column ? order : null }, sort);
  }

  // Words that begin with the query come first, and words without a value last.
  function matches() {
    const query = fold(view.query.trim());
    const said = ({ name, senses }) => fold([name, ...senses.map((s) => [s.name, s.terms])].join());
    const words = report.words.map(listing).filter((word) => !query || said(word).includes(query));
    if (view.column === null) return sortedBy(words, ({ name }) => -fold(name).startsWith(query));
    const [, value] = columns[view.column];
    const [known, unknown] = [false, true].map((it) =>
      words.filter((w) => (value(w) === null) === it),
    );
    return [...sortedBy(known, value, view.direction), ...unknown];
  }

  function redraw() {
    const words = matches();
    const values = (word) => columns.slice(1).map(([, value]) => written(value(word)));
    const row = (word) => [wordLink(word), ...values(word), labelsCell(word)];
    const head = [...columns.map(header), make("th.labels", { scope: "col" }, "labels")];
    fill(holder, table("index", "Words", head, words.slice(0, view.length).map(row)));
    status.textContent = `${words.length.toLocaleString("en")} of ${count(report.words.length, "word")}.`;
    more.hidden = words.length <= view.length;
  }

  box.oninput = () => change({ query: box.value, length: ROWS });
  const find = make("div.controls", {}, make("label", {}, "Find a word or a label", box));
  const scores = scoreSection("Agreement with the gold senses, over all words", report.totals);
  fill(main, find, status, holder, more, scores);
  redraw();
  return redraw;
}
