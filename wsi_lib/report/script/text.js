// Comparing, searching and showing the user's texts.

import { make } from "./dom.js";

export const collate = new Intl.Collator(undefined, { numeric: true }).compare;

// Search ignores case, accents, stress marks and the shapes of quotation marks.
export function fold(text) {
  const bare = text.normalize("NFD").replace(/\p{M}|\xad/gu, "");
  const straight = bare.replace(/[‘’‚ʼ`´]/g, "'").replace(/[“”„«»]/g, '"');
  return straight.toLowerCase().replaceAll("ς", "σ");
}

// What finds `query` in a folded text, or null if there is nothing to find.
export function pattern(query) {
  const literal = fold(query.trim()).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return literal ? new RegExp(literal.replace(/\s+/g, "\\s+"), "g") : null;
}

// The [start, end] of each match in `text` itself, whose length folding changes.
function hits(text, sought) {
  const origins = [];
  let folded = "";
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    folded += fold(character);
    while (origins.length < folded.length) origins.push(index);
  }
  const origin = (at) => origins[at] ?? text.length;
  const ends = ({ 0: match, index }) => [origin(index), origin(index + match.length)];
  return [...folded.matchAll(sought)].map(ends);
}

// A text with its target marked, and with whatever is `sought` highlighted.
export function sentence({ left, target, right }, sense, sought = null) {
  const text = left + target + right;
  const found = sought ? hits(text, sought) : [];
  const part = (start, end) => {
    const pieces = [];
    let done = start;
    for (const [from, to] of found.filter(([from, to]) => from < end && to > start)) {
      const hit = text.slice(Math.max(from, start), Math.min(to, end));
      pieces.push(text.slice(done, Math.max(from, start)), make("span.hit", {}, hit));
      done = Math.min(to, end);
    }
    return [...pieces, text.slice(done, end)];
  };
  const [start, end] = [left.length, left.length + target.length];
  return make(
    `span.line.${sense.colour}`,
    { dir: "auto" },
    target && make("span.before", {}, make("span", {}, part(0, start))),
    target && make("mark", {}, part(start, end)),
    make("span", {}, part(end, text.length)),
  );
}

// A use with about `width` characters on each side, and an ellipsis where it is cut.
export function shortened({ left, target, right }, width) {
  const before = left.length > width ? left.slice(-width).replace(/^\S{0,30}\s|^/, "…") : left;
  const after = right.length > width ? right.slice(0, width).replace(/\s\S{0,30}$|$/, "…") : right;
  return { left: before, target, right: after };
}
