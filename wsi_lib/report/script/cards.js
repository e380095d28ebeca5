// The entry of each sense.

import { button, fill, make, tag } from "./dom.js";
import { mergeForm, renameForm } from "./forms.js";
import { count, percentages, tally } from "./numbers.js";
import { COLOURS, interleaved, NONE } from "./senses.js";
import { fold, sentence, shortened } from "./text.js";

const MOST_CARDS = 50;
const EXAMPLES = 3;
const COLLOCATES = 8;

// The examples that were chosen for the sense and are still in it; failing those, its surest uses.
function examples(word, sense) {
  const listed = interleaved(sense.parts.map((part) => part.examples));
  const chosen = listed
    .map(([index, left, right]) => {
      const use = word.uses[index];
      return { ...use, left: left ?? use.left, right: right ?? use.right };
    })
    .filter((use) => use.sense === sense);
  const intact = listed.length && chosen.length === listed.length;
  const surest = intact ? [] : [...sense.members].sort((a, b) => b.confidence - a.confidence);
  const distinct = new Map();
  for (const use of [...chosen, ...surest])
    if (!distinct.has(use.text)) distinct.set(use.text, use);
  return [...distinct.values()].slice(0, EXAMPLES);
}

function forms(sense) {
  const merged = new Map();
  for (const [form, n] of tally(sense.members.map((use) => use.target).filter(Boolean))) {
    const [usual, sum] = merged.get(form.toLowerCase()) ?? [form, 0];
    merged.set(form.toLowerCase(), [usual, sum + n]);
  }
  const sorted = [...merged.values()].sort((a, b) => b[1] - a[1]);
  return sorted.map(([form, n]) => `${form}\xa0${n.toLocaleString("en")}`).join(", ");
}

// A correction may have taken away the uses that had a collocate or the phrase.
function facts(word, sense, search) {
  const texts = fold(sense.members.map((use) => use.text).join(" ")).replace(/\s+/g, " ");
  const occurs = (words) => words && texts.includes(fold(words));
  const collocates = interleaved(sense.parts.map((part) => part.collocates)).filter(occurs);
  const link = (words) => button(words, () => search(sense, words), { className: "link" });
  const item = (words, k, all) => [
    make("span.item", {}, link(words), k + 1 < all.length && ","),
    " ",
  ];
  const links = collocates.slice(0, COLLOCATES).map(item);
  const rows = [
    ["Phrase", occurs(sense.phrase) ? sense.phrase : ""],
    ["Collocates", links],
    ["Forms", forms(sense)],
  ].filter(([, content]) => content.length);
  const row = ([name, content]) => [
    make("dt", {}, name),
    make("dd", { lang: word.language }, content),
  ];
  return make("dl", {}, rows.map(row));
}

function actions(word, sense, search) {
  const node = make("div.actions");
  const opener = (text, makeForm) => {
    const id = `${text.toLowerCase()}-${sense.id}`;
    const open = () => {
      const form = makeForm(word, sense);
      const close = () => fill(node, buttons).querySelector(`#${id}`).focus();
      form.append(button("Cancel", close));
      form.onkeydown = ({ key }) => key !== "Escape" || close();
      // With the button's id, the control hands the focus back to it after the correction.
      const control = Object.assign(fill(node, form).querySelector("input, select"), { id });
      control.focus();
      control.select?.();
    };
    return button(text, open, { id });
  };
  const buttons = [
    button("Show uses", () => search(sense, "")),
    sense.id !== NONE && [opener("Rename", renameForm), opener("Merge", mergeForm)],
  ];
  return fill(node, buttons);
}

function card(word, sense, share, search) {
  const lang = word.language;
  const label = make("span", { lang }, sense.terms.join(", "));
  const size = count(sense.members.length, "use");
  const example = (use) => make("li", {}, sentence(shortened(use, 400), sense));
  return make(
    `div.sense.${sense.colour}`,
    {},
    make("h3", {}, tag(sense), " ", label),
    make("p.share", {}, make("b", {}, share), ` ${size}`),
    facts(word, sense, search),
    make("ul", { lang }, examples(word, sense).map(example)),
    actions(word, sense, search),
  );
}

// `search(sense, words)` lists a sense's uses that have the words.
export function cards(word, search) {
  const shares = percentages(word.senses.map((sense) => sense.members.length));
  const ranks = [...word.senses.keys()];
  const isMain = (k) => k < COLOURS || word.senses[k].id === NONE;
  const one = (k) => card(word, word.senses[k], shares[k], search);
  const smaller = ranks.filter((k) => !isMain(k));
  const folded = make(
    "details",
    {},
    make("summary", {}, count(smaller.length, "smaller sense")),
    smaller.slice(0, MOST_CARDS).map(one),
    smaller.length > MOST_CARDS && make("p.note", {}, "The concordance has the rest."),
  );
  return [ranks.filter(isMain).map(one), smaller.length > 0 && folded];
}
