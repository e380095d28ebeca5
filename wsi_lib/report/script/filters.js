// The concordance's controls, and the uses that pass them.

import { report } from "./data.js";
import { fill, make, menu } from "./dom.js";
import { titleOf } from "./forms.js";
import { collate, fold, pattern } from "./text.js";

const MOST_VALUES = 60; // a column with more is searched, and not chosen from
const ALL = ["", "all"];

const wordsIn = (text) => text.match(/[\p{L}\p{N}]+/gu) ?? [];
const ORDERS = {
  "as in the input": (use) => use.index,
  "by sense": (use) => 2 * (use.sense.id < 0 ? 1e9 : use.sense.id) - use.confidence,
  "least sure first": (use) => use.confidence,
  "by the words before": (use) => wordsIn(use.left.slice(-80)).slice(-3).reverse().join(" "),
  "by the words after": (use) => wordsIn(use.right.slice(0, 80)).slice(0, 3).join(" "),
};

export function sortedBy(items, key, direction = 1) {
  const compare = (a, b) => (typeof a === "string" ? collate(a, String(b)) : a - b);
  const keyed = items.map((item) => [key(item), item]);
  return keyed.sort(([a], [b]) => direction * compare(a, b)).map(([, item]) => item);
}

const searchBox = (name) => make("input", { name, type: "search", autocomplete: "off" });

// Each filter is its title, its control, and a function from the control's value to a test.
function columnFilter(word, title, column) {
  const name = `column-${column}`;
  const values = [...new Set(word.uses.map((use) => use.cells[column]))];
  if (values.length > MOST_VALUES) {
    const has = (value) => (use) => fold(use.cells[column]).includes(fold(value.trim()));
    return [title, searchBox(name), has];
  }
  const options = values.sort(collate).map((value, k) => [k, value || "(empty)"]);
  const equals = (k) => (use) => use.cells[column] === values[k];
  return [title, menu([ALL, ...options], { name }), equals];
}

function groupFilter(word) {
  const present = [...new Set(word.uses.map((use) => use.group))].sort((a, b) => a - b);
  const options = present.map((group) => [group, report.groups.names[group]]);
  const equals = (value) => (use) => use.group === Number(value);
  return [report.groups.by, menu([ALL, ...options], { name: "group" }), equals];
}

function matcher(query) {
  const sought = pattern(query);
  return (use) => {
    use.folded ??= fold(use.text);
    return !sought || use.folded.search(sought) >= 0;
  };
}

// The values are kept in the browser's history, so Back and a reload bring them back.
export function filterControls(word, changed) {
  const sense = menu([], { name: "sense" });
  const orders = Object.keys(ORDERS).map((name) => [name, name]);
  const order = menu(orders, { name: "order" });
  const sureness = [ALL, ["doubtful", "doubtful only"], ["byHand", "corrected only"]];
  const columns = report.columns.map((title, column) => columnFilter(word, title, column));
  const filters = [
    ["Search", searchBox("search"), matcher],
    ["Sense", sense, (value) => (use) => use.sense.id === Number(value)],
    ...(report.groups ? [groupFilter(word), ...columns.slice(1)] : columns),
    ["Show", menu(sureness, { name: "show" }), (value) => (use) => use[value]],
  ];
  const controls = [...filters.map(([, control]) => control), order];
  const values = () => Object.fromEntries(controls.map(({ name, value }) => [name, value]));

  function show(wanted) {
    const options = [ALL, ...word.senses.map((it) => [it.id, titleOf(it)])];
    fill(sense, [...menu(options).options]);
    for (const control of controls) {
      control.value = wanted[control.name] ?? "";
      if (control.selectedIndex < 0) control.selectedIndex = 0;
    }
  }

  function update() {
    history.replaceState({ filters: values() }, "");
    changed();
  }

  function set(wanted) {
    show({ order: order.value, ...wanted });
    update();
  }

  function matches() {
    const active = filters.filter(([, control]) => control.value);
    const tests = active.map(([, control, test]) => test(control.value));
    const kept = word.uses.filter((use) => tests.every((test) => test(use)));
    return sortedBy(kept, ORDERS[order.value]);
  }

  const labelled = [...filters, ["Order", order]].map(([title, control]) => {
    return make("label", {}, make("span", {}, title), control);
  });
  const node = make("div.controls", { oninput: update }, labelled);
  show(history.state?.filters ?? {});
  const sought = () => pattern(values().search);
  return { node, set, matches, sought, refresh: () => show(values()) };
}
