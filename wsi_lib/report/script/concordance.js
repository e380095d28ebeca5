// The list of a word's uses, in which they are read, chosen and moved.

import { report } from "./data.js";
import { button, fill, make, tag } from "./dom.js";
import { filterControls } from "./filters.js";
import { moveForm } from "./forms.js";
import { count } from "./numbers.js";
import { sentence, shortened } from "./text.js";

const PAGE = 100;
const CONTEXT = 150; // characters on each side, in a line that is neither open nor searched

export function describeRow(use) {
  const own = report.columns.map((title, column) => [title, use.cells[column]]);
  const confidence = use.byHand ? "set by hand" : use.confidence.toFixed(2);
  const cells = [["id", use.id], ...own, ["confidence", confidence]].filter(([, cell]) => cell);
  const text = cells.map(([title, cell]) => `${title}: ${cell}`).join(" · ");
  return make("p.about", {}, text, !use.byHand && ` ${use.remark}`);
}

function flag(use) {
  if (!use.doubtful && !use.byHand) return null;
  const [sign, title] = use.byHand ? ["✓", "corrected"] : ["?", "doubtful"];
  return make("b", { role: "img", ariaLabel: title, title }, sign);
}

function line(word, use, sought, checkbox) {
  const summary = make("summary", { id: `use-${use.index}` });
  const details = make("details", {}, summary);
  const write = () => {
    const text = sentence(
      details.open || sought ? use : shortened(use, CONTEXT),
      use.sense,
      sought,
    );
    text.lang = word.language;
    fill(summary, make("span.name", {}, tag(use.sense), flag(use)), text);
    while (summary.nextSibling) summary.nextSibling.remove();
    if (details.open)
      details.append(
        describeRow(use),
        moveForm(word, () => [use]),
      );
  };
  details.ontoggle = write;
  write();
  return make(use.doubtful ? "li.doubtful" : "li", {}, checkbox, details);
}

// `filtered` is told which uses are listed.
export function concordance(word, filtered) {
  const filters = filterControls(word, () => list(PAGE));
  const [lines, status] = [make("ol.lines"), make("span", { role: "status" })];
  const [chosenBar, chosen] = [make("div.chosen"), new Set()];
  const more = button("Show more", () => extend(lines.childElementCount + PAGE));
  const all = make("input", { type: "checkbox", autocomplete: "off" });
  const clear = button("Clear the filters.", () => filters.set({}), { className: "link" });
  let matches = [];

  function choose(uses, wanted) {
    for (const use of uses) chosen[wanted ? "add" : "delete"](use);
    all.checked = chosen.size > 0 && chosen.size === matches.length;
    const title = make("b", {}, `${count(chosen.size, "use")} chosen`);
    fill(chosenBar, chosen.size > 0 && [title, moveForm(word, () => [...chosen])]);
  }

  function extend(length) {
    const sought = filters.sought();
    for (const use of matches.slice(lines.childElementCount, length)) {
      const about = { type: "checkbox", checked: chosen.has(use), ariaLabel: `Choose ${use.id}` };
      const box = make("input", { ...about, onchange: () => choose([use], box.checked) });
      lines.append(line(word, use, sought, box));
    }
    more.hidden = lines.childElementCount === matches.length;
  }

  // A use that is no longer listed must not be moved unseen, so listing clears the choice.
  function list(length) {
    matches = filters.matches();
    choose([...chosen], false);
    const longest = word.senses.reduce((most, { name }) => Math.max(most, name.length), 0);
    lines.style.setProperty("--name", Math.min(longest, 20));
    clear.hidden = matches.length === word.size;
    lines.classList.toggle("aligned", !filters.sought());
    status.textContent = `${matches.length.toLocaleString("en")} of ${count(word.size, "use")}.`;
    lines.replaceChildren();
    extend(length);
    filtered(new Set(matches));
  }

  all.onchange = () => {
    choose(matches, all.checked);
    for (const box of lines.querySelectorAll("li > input")) box.checked = all.checked;
  };
  const hint = ` A question mark flags confidence under ${report.doubtful}. Open a line to correct it.`;
  const node = make(
    "section.concordance",
    { ariaLabel: "Concordance" },
    make("h3.part", {}, "Concordance"),
    filters.node,
    make("p.note", {}, status, " ", clear, hint),
    make("label.all", {}, all, "Choose all of these"),
    lines,
    more,
    chosenBar,
  );

  return {
    node,
    redraw() {
      filters.refresh();
      list(Math.max(lines.childElementCount, PAGE));
    },
    only(wanted) {
      filters.set(wanted);
      node.scrollIntoView();
    },
    reveal(use) {
      extend(matches.indexOf(use) + 1);
      const summary = document.getElementById(`use-${use.index}`);
      summary.parentNode.open = true;
      summary.scrollIntoView({ block: "center" });
      summary.focus();
    },
  };
}
