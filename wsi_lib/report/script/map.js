// The map of a word's uses, and the panel that shows the use under the pointer.

import { describeRow } from "./concordance.js";
import { report } from "./data.js";
import { button, draw, fill, make, tag } from "./dom.js";
import { moveForm } from "./forms.js";
import { count } from "./numbers.js";
import { COLOURS } from "./senses.js";
import { sentence } from "./text.js";

const REACH = 30; // the nearest dot answers from this far, so that a finger need not hit it
const SHORT_NAME = 12;

const quantile = (values, share) => values.sort((a, b) => a - b)[Math.floor(share * values.length)];

// Names stand on the map if all are short, and otherwise under it.
function nameSenses(svg, senses, radius) {
  if (senses.some(({ name }) => name.length > SHORT_NAME)) return senses.map(tag);
  for (const { name, members } of senses) {
    const places = members.map((use) => use.place).filter(Boolean);
    if (!places.length) continue;
    // Above most of the sense's dots, so as to hide few of them.
    const [x, y] = [0.5, 0.05].map((share, axis) =>
      quantile(
        places.map((place) => place[axis]),
        share,
      ),
    );
    const margin = 4 * name.length;
    draw(svg, "text", { x: Math.min(Math.max(x, margin), 400 - margin), y: y - radius - 4 }, name);
  }
  return [];
}

// Gives the `node`, or null if the uses have no places, and a way to `redraw` with some `kept`.
export function senseMap(word, reveal) {
  const drawn = word.uses.filter((use) => use.place);
  if (!drawn.length) return { node: null, redraw: () => {} };
  const radius = Math.max(2.5, Math.min(7, 60 / Math.sqrt(drawn.length)));
  const top = Math.min(120, ...drawn.map((use) => use.place[1])) - 25;
  const node = make("figure.map");
  const svg = draw(node, "svg", {
    viewBox: `-20 ${top} 440 ${400 - 2 * top}`,
    role: "img",
    "aria-label": `A map of the uses of ${word.name}. The concordance lists the same uses.`,
  });
  const [legend, panel, tools] = [make("p.legend"), make("div.pointed"), make("div.actions")];
  const sample = word.size > report.mostDots ? ` ${count(drawn.length, "dot")} are drawn.` : "";
  const caption = `Each dot is a use, near the uses most like it; a ring is doubtful.${sample}`;
  node.append(legend, make("figcaption", {}, caption), panel, tools);
  const dots = new Map();
  let [answering, pinned] = [[], null];

  function point(use) {
    svg.querySelector(".here")?.classList.remove("here");
    dots.get(use)?.classList.add("here");
    panel.classList.toggle("pinned", Boolean(pinned));
    if (!use) {
      fill(panel, make("p.note", {}, "Point at a dot to read it. Click to pin it and correct it."));
      return;
    }
    const text = make("p", { lang: word.language }, tag(use.sense), " ", sentence(use, use.sense));
    fill(panel, text, describeRow(use));
    panel.scrollTop = (panel.querySelector("mark")?.offsetTop ?? 0) - panel.clientHeight / 2;
  }

  function pin(use) {
    pinned = use;
    point(use);
    const others = [button("Show its row", () => reveal(use)), button("Unpin", () => pin(null))];
    fill(tools, use && [moveForm(word, () => [use]), others]);
  }

  function nearest({ clientX, clientY }) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const distance = ({ place: [x, y] }) => Math.hypot(x - at.x, y - at.y);
    const near = answering.filter((use) => distance(use) < REACH);
    return near.sort((a, b) => distance(a) - distance(b))[0] ?? null;
  }

  svg.onpointermove = (event) => {
    const use = pinned ? null : nearest(event);
    if (use) point(use);
  };
  svg.onclick = (event) => {
    const use = nearest(event);
    pin(use === pinned ? null : use);
  };

  function redraw(kept) {
    svg.replaceChildren();
    const rank = (use) => (kept.has(use) ? -use.sense.members.length : -Infinity);
    // Faded dots go underneath, and rare senses on top.
    for (const use of [...drawn].sort((a, b) => rank(a) - rank(b) || 0)) {
      const classes = [use.sense.colour, use.doubtful && "doubtful", !kept.has(use) && "out"];
      const [cx, cy] = use.place;
      const shape = { cx, cy, r: radius, class: classes.filter(Boolean).join(" ") };
      dots.set(use, draw(svg, "circle", shape));
    }
    fill(legend, nameSenses(svg, word.senses.slice(0, COLOURS), radius));
    answering = drawn.filter((use) => kept.has(use));
    pin(kept.has(pinned) ? pinned : null);
  }

  return { node, redraw };
}
