// A word's senses as they stand: the branches of its tree at some level, and then the corrections.
//
// A step sets the `level`, or gives a `sense` a `name`, or puts a `sense`, some `uses` or both `into`
// another sense, which is new if it comes with a `name`.

import { report } from "./data.js";
import { stepsOf } from "./edits.js";

export const NONE = -1;
export const COLOURS = 10;
export const QUOTE = "“";
const LABEL_TERMS = 5;

export const tidyName = (name) => name.trim().replace(/\s+/g, " ");
export const sameName = (a, b) => a.toLowerCase() === b.toLowerCase();

export function colourOf(id) {
  if (id === NONE) return "none";
  return id < COLOURS ? `c${id}` : "small";
}

function replay(word) {
  const branches = word.branches.map((branch, id) => ({ ...branch, id }));
  const state = { branches, level: 0, merged: new Map(), moved: new Map() };
  for (const { level, sense, name, uses, into } of stepsOf(word.number)) {
    if (level !== undefined) state.level = level;
    else if (into === undefined) branches[sense].name = name;
    else if (sense !== undefined) state.merged.set(sense, into);
    for (const index of uses ?? []) state.moved.set(index, into);
    if (into === branches.length) {
      const blank = { parent: null, level: 0, terms: [], phrase: "", collocates: [], examples: [] };
      branches.push({ ...blank, id: into, name });
    }
  }
  return state;
}

// A function from a branch to the sense that it is now part of.
function owners({ branches, level, merged }) {
  const into = new Map(merged);
  const owner = (id) => (into.has(id) ? owner(into.get(id)) : id);
  for (const { id, parent, level: least } of branches) {
    if (parent === null || least <= level || into.has(id)) continue;
    // A coarser level never sets a sense aside, though a part goes where its whole has gone.
    const whole = owner(parent);
    if (whole !== id && (whole !== NONE || least > 0)) into.set(id, whole);
  }
  const byName = new Map(); // as in the table, one name is one sense
  for (const { id, name } of branches.filter(({ id }) => !into.has(id))) {
    if (byName.has(name.toLowerCase())) into.set(id, byName.get(name.toLowerCase()));
    else byName.set(name.toLowerCase(), id);
  }
  return owner;
}

// The first of each list, then the second of each, and so on.
export function interleaved(lists) {
  const ranked = lists.flatMap((list) => list.map((item, rank) => [rank, item]));
  return [...new Set(ranked.sort((a, b) => a[0] - b[0]).map(([, item]) => item))];
}

// Senses with later numbers take the colours that no sense has.
function paint(senses) {
  const taken = new Set(senses.map((sense) => sense.id));
  const free = [...Array(COLOURS).keys()].filter((id) => !taken.has(id));
  for (const sense of senses) {
    sense.colour = colourOf(sense.id < COLOURS ? sense.id : (free.shift() ?? COLOURS));
  }
}

// Sets `word.senses`, each with its `members` and the branches that are its `parts`, and gives
// each use its `sense` and `confidence`. A use that was placed by hand is certain.
export function settle(word) {
  const state = replay(word);
  const owner = owners(state);
  const whole = (branch) => ({ ...branch, members: [], parts: [branch] });
  const senses = state.branches.map(whole);
  const none = whole({ id: NONE, name: "none of these", terms: [], collocates: [], examples: [] });
  for (const branch of state.branches) {
    const apart = branch.level <= Math.max(state.level, 0) && owner(branch.id) !== branch.id;
    if (apart) senses[owner(branch.id)]?.parts.push(branch);
  }
  for (const use of word.uses) {
    use.sense = senses[owner(state.moved.get(use.index) ?? use.branch)] ?? none;
    use.byHand = state.moved.has(use.index) || (use.sense === none && use.branch !== NONE);
    use.confidence = use.byHand ? 1 : use.found;
    use.doubtful = use.confidence < report.doubtful;
    use.sense.members.push(use);
  }
  word.senses = [...senses, none].filter((sense) => sense.members.length);
  word.choices = senses.filter(({ id, members }) => {
    return members.length || (owner(id) === id && id < word.branches.length);
  });
  for (const sense of word.senses) {
    const terms = interleaved(sense.parts.map((part) => part.terms));
    const telling = terms.filter((term) => !term.startsWith(QUOTE));
    sense.terms = telling.length ? telling.slice(0, LABEL_TERMS) : terms.slice(0, 1);
  }
  paint(word.senses);
  const levels = word.branches.filter(({ parent }) => parent !== null).map(({ level }) => level);
  word.levels = [Math.min(1, ...levels) - 1, Math.max(0, ...levels)];
  return Object.assign(word, { level: state.level, nextId: state.branches.length });
}

export const countSenses = (word) => word.senses.filter(({ id }) => id !== NONE).length;
