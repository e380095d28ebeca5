// What test_pages.py looks for on every page. Each function returns the texts at fault.

const all = (selector) => [...document.querySelector("article").querySelectorAll(selector)];
const excerpt = (fault, node) => `${fault}: ${node.textContent.trim().slice(0, 60)}`;

function texts() {
  const shown = all("*").filter((e) => !e.closest("mjx-container") && e.checkVisibility());
  const nodes = shown.flatMap((element) => [...element.childNodes]);
  return nodes.filter((node) => node.nodeType === Node.TEXT_NODE && /\w/.test(node.data));
}

window.unfold = () => {
  for (const details of all("details")) details.open = true;
  for (const box of all(".toggle-hidden")) box.classList.remove("toggle-hidden");
};

// Maths that MathJax left or could not read, and MyST that was never parsed.
window.unparsed = () => {
  const article = document.querySelector("article").cloneNode(true);
  const broken = [...article.querySelectorAll(".math")].filter(
    (m) => !m.querySelector("mjx-container") || m.querySelector("mjx-merror, [mathcolor=red]"),
  );
  article.querySelectorAll("pre, code, .sig, .math, .cell_output").forEach((e) => e.remove());
  const raw = article.textContent.match(/\{(term|doc|cite:?\w?)\}|\$\$|\*\*/g) || [];
  return [...broken.map((m) => m.textContent), ...raw];
};

// Text whose contrast is under WCAG's 4.5 to 1, or that stands on a light patch of the dark page.
window.faint = () => {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const linear = (c) => (c <= 10 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4);
  const luminance = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b);
  const paper = (element) => {
    const colour = channels(getComputedStyle(element).backgroundColor);
    return (colour[3] ?? 1) > 0.5 ? colour : paper(element.parentElement);
  };
  const contrast = (element) =>
    (luminance(channels(getComputedStyle(element).color)) + 0.05) / (luminance(paper(element)) + 0.05);
  return texts().filter((t) => contrast(t.parentElement) < 4.5).map((t) => excerpt("faint", t));
};

window.scrollingCode = () =>
  all("pre").filter((pre) => pre.scrollWidth > pre.clientWidth).map((pre) => excerpt("scrolls", pre));

// Only code, formulas and tables of short cells may scroll sideways.
window.offScreen = () => {
  const range = new Range();
  const beyond = texts().filter((text) => {
    if (text.parentElement.closest("pre, .sig, table:not(.wsi-prose)")) return false;
    range.selectNode(text);
    return range.getBoundingClientRect().right > innerWidth;
  });
  const page = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls"] : [];
  return [...page, ...beyond.map((text) => excerpt("off the screen", text))];
};

// In the text, an expression that is longer than a line has to break somewhere.
window.brokenWords = () => {
  const range = new Range();
  const isBroken = (text, word) => {
    range.setStart(text, word.index);
    range.setEnd(text, word.index + word[0].length);
    return new Set([...range.getClientRects()].map((line) => line.top)).size > 1;
  };
  return texts()
    .filter((text) => text.parentElement.closest("table, .sig"))
    .flatMap((text) => [...text.data.matchAll(/\w{2,}/g)].filter((word) => isBroken(text, word)))
    .map((word) => `broken: ${word[0]}`);
};
