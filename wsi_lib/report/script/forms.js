// The controls that correct senses, each of which records one step.

import { button, make, menu } from "./dom.js";
import { edit } from "./edits.js";
import { count } from "./numbers.js";
import { countSenses, NONE, sameName, tidyName } from "./senses.js";

export function titleOf({ name, terms }) {
  return terms.length ? `${name}: ${terms.slice(0, 3).join(", ")}` : name;
}

// The id of the sense that has this name already, if any.
function senseNamed(word, name) {
  if (sameName(name, "none") || sameName(name, "none of these")) return NONE;
  return word.choices.find((sense) => sameName(sense.name, name))?.id;
}

function nameBox(properties) {
  const rules = { required: true, pattern: ".*\\S.*", maxLength: 200, autocomplete: "off" };
  return make("input", { ...rules, ...properties });
}

function editForm(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return make("form.edit", { onsubmit }, children);
}

function destinations(word, except) {
  const others = word.choices.filter((sense) => sense !== except);
  return [["", "choose…"], ...others.map((sense) => [sense.id, titleOf(sense)])];
}

// `chosen` gives the uses to move. Moving a use to its own sense confirms it.
export function moveForm(word, chosen) {
  const name = nameBox({ ariaLabel: "Name of the new sense", hidden: true, disabled: true });
  const options = [...destinations(word), ["new", "a new sense…"]];
  const target = menu(options, { required: true, ariaLabel: "Move to" });
  target.onchange = () => {
    name.hidden = name.disabled = target.value !== "new";
  };
  const move = (into, extra = {}) => {
    const uses = chosen().map((use) => use.index);
    const verb = into === NONE ? "set aside" : "moved";
    edit(word, `${verb} ${count(uses.length, "use")}`, { uses, into, ...extra });
  };
  const submit = () => {
    const into = name.disabled ? Number(target.value) : senseNamed(word, tidyName(name.value));
    if (into === undefined) move(word.nextId, { name: tidyName(name.value) });
    else move(into);
  };
  const aside = button("Set aside", () => move(NONE));
  const label = make("label", {}, "Move to ", target);
  return editForm(submit, label, name, make("button", {}, "Move"), aside);
}

// The uses of a sense that is set aside are listed, or a finer level would bring some back.
function merge(word, { id, name, members }, into) {
  const uses = members.map((use) => use.index);
  if (into === NONE) edit(word, `set aside ${name}`, { sense: id, uses, into });
  else edit(word, `merged ${name}`, { sense: id, into });
}

// As in the table, the name of another sense merges the two.
export function renameForm(word, sense) {
  const box = nameBox({ ariaLabel: "New name", value: sense.name });
  const submit = () => {
    const name = tidyName(box.value);
    const into = senseNamed(word, name) ?? sense.id;
    if (into === sense.id) edit(word, `renamed ${sense.name}`, { sense: sense.id, name });
    else merge(word, sense, into);
  };
  return editForm(submit, box, make("button", {}, "OK"));
}

export function mergeForm(word, sense) {
  const options = [...destinations(word, sense), [NONE, "none of these (set aside)"]];
  const target = menu(options, { required: true, ariaLabel: "Merge into" });
  const submit = () => merge(word, sense, Number(target.value));
  return editForm(submit, make("label", {}, "Merge into ", target), make("button", {}, "OK"));
}

export function grainControl(word) {
  const [coarsest, finest] = word.levels;
  if (coarsest === finest) return null;
  const step = (text, level) => {
    const note = text.toLowerCase();
    const disabled = level < coarsest || level > finest;
    return button(text, () => edit(word, note, { level }), { id: note, disabled });
  };
  const number = make("span", {}, count(countSenses(word), "sense"));
  const steps = [step("Coarser", word.level - 1), number, step("Finer", word.level + 1)];
  return make("div.grain", { role: "group", ariaLabel: "Number of senses" }, steps);
}
