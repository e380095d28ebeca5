// The page of one word.

import { cards } from "./cards.js";
import { concordance } from "./concordance.js";
import { loadWord } from "./data.js";
import { bar, fill, make, table } from "./dom.js";
import { grainControl } from "./forms.js";
import { senseMap } from "./map.js";
import { count } from "./numbers.js";
import { shareSection } from "./periods.js";
import { countSenses, settle } from "./senses.js";

export function scoreSection(title, scores) {
  if (!scores) return [];
  const note =
    "Out of 100, before any correction made here. The rows after the first ignore the text: " +
    "senses that do not beat them have found nothing.";
  const [header, ...rows] = scores;
  return [
    make("h3.part", {}, title),
    table("scores", title, header, rows),
    make("p.note", {}, note),
  ];
}

function heading(word) {
  const sampled = word.frequency > word.size && `, of ${word.frequency.toLocaleString("en")} found`;
  const size = `${count(countSenses(word), "sense")} in ${count(word.size, "use")}`;
  const name = make("span", { lang: word.language }, word.name);
  return make("h2", {}, name, " ", make("small", {}, size, sampled));
}

// For a printer, which gets every word's entries and no controls.
export function printedWord(number) {
  const word = settle(loadWord(number));
  return make("article", {}, heading(word), cards(word, null));
}

// Fills `main`, and gives a function that redraws it after a correction.
export function wordView(main, number) {
  const word = settle(loadWord(number));
  const map = senseMap(word, (use) => uses.reveal(use));
  const uses = concordance(word, map.redraw);
  const [top, shares] = [make("div"), make("section.groups")];
  const entries = make("section.senses", { ariaLabel: "Senses" });
  const overview = make("div.overview", {}, entries, map.node);
  const scores = scoreSection("Agreement with the gold senses", word.scores);
  fill(main, make("article", {}, top, overview, shares, scores, uses.node));

  function redraw() {
    settle(word);
    const parts = word.senses.slice(0, 200).map((sense) => [sense.colour, sense.members.length]);
    fill(top, make("div.headword", {}, heading(word), grainControl(word)), bar(parts));
    const search = (sense, words) => uses.only({ sense: sense.id, search: words });
    // Parts that the reader has unfolded stay so.
    const open = [entries, shares].map((part) => part.querySelector("details")?.open);
    fill(entries, cards(word, search));
    fill(
      shares,
      shareSection(word, (group) => uses.only({ group })),
    );
    for (const [k, part] of [entries, shares].entries()) {
      part.querySelector("details")?.toggleAttribute("open", Boolean(open[k]));
    }
    uses.redraw();
  }

  redraw();
  return redraw;
}
