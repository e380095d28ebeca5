// Making elements. The user's text enters the page as text nodes only, never as markup.

// `name` may carry classes, as in "p.note". Children that are false or null are left out.
export function make(name, properties = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(tag), properties);
  node.classList.add(...classes);
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren();
  for (const child of children.flat(3)) if (child) node.append(child);
  return node;
}

export function draw(parent, tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(text);
  return parent.appendChild(node);
}

export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

// Browsers must not refill a control: the script alone knows what the page shows.
export function menu(options, properties = {}) {
  const choices = options.map(([value, text]) => new Option(text, value));
  return make("select", { autocomplete: "off", ...properties }, choices);
}

export function tag(sense) {
  return make(`span.tag.${sense.colour}`, { dir: "auto" }, sense.name);
}

export function bar(parts) {
  const drawn = parts.filter(([, size]) => size);
  const pieces = drawn.map(([colour, size]) => make(`i.${colour}`, { style: `flex:${size}` }));
  return make("span.bar", { ariaHidden: "true" }, pieces);
}

// Each row begins with its heading. A cell that is already a <th> or <td> is used as it is.
export function table(name, label, header, rows) {
  const cell = (kind, content, scope) =>
    content instanceof HTMLTableCellElement ? content : make(kind, scope && { scope }, content);
  const line = ([first, ...rest]) =>
    make("tr", {}, cell("th", first, "row"), ...rest.map((content) => cell("td", content)));
  const head = make("tr", {}, ...header.map((content) => cell("th", content, "col")));
  const parts = [make("thead", {}, head), make("tbody", {}, rows.map(line))];
  const frame = { tabIndex: 0, role: "group", ariaLabel: label };
  return make("div.scroll", frame, make(`table.${name}`, {}, parts));
}

// Redrawing replaces the control in use, so the focus goes to the new one with its id.
export function keepingFocus(redraw) {
  const { id } = document.activeElement;
  redraw();
  if (id) document.getElementById(id)?.focus({ preventScroll: true });
}
