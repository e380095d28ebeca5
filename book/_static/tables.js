// Marks what book.css needs to know about a table in order to show it on a phone.
document.addEventListener("DOMContentLoaded", () => {
  const text = (cell) => cell.textContent.trim();
  const isProse = (cell) => text(cell).length > 40;

  // Sentences are unreadable in narrow columns, so such a table's rows become paragraphs.
  function markProse(table) {
    const heads = table.tHead?.rows[0].cells ?? [];
    const body = [...table.querySelectorAll("tbody :is(td, th)")];
    if (heads.length < 3 || !body.some(isProse) || body.some((cell) => cell.rowSpan > 1)) return;
    table.classList.add("wsi-prose");
    const long = new Set(body.filter(isProse).map((cell) => cell.cellIndex));
    for (const cell of body) {
      cell.dataset.column = text(heads[cell.cellIndex]);
      cell.classList.toggle("wsi-long", long.has(cell.cellIndex));
    }
  }

  // Any other may scroll. Its row names then stay in place, if they leave room for the rest.
  function markScrolling(box) {
    const scrolls = box.classList.toggle("wsi-scrolls", box.scrollWidth > box.clientWidth);
    const levels = box.querySelectorAll("tbody tr:first-child th");
    const edges = [0];
    for (const name of levels) edges.push(edges.at(-1) + name.offsetWidth);
    const pinned = scrolls && edges.at(-1) < 0.65 * box.clientWidth;
    for (const row of box.querySelectorAll("tr")) {
      const names = [...row.querySelectorAll("th")].slice(0, levels.length);
      const spanned = levels.length - names.length; // by names in the rows above
      for (const [level, name] of names.entries()) {
        name.classList.toggle("wsi-pinned", pinned);
        name.style.left = `${edges[spanned + level]}px`;
      }
    }
  }

  for (const cell of document.querySelectorAll("article :is(td, th)")) {
    cell.classList.toggle("wsi-name", /^\S{1,24}$/.test(text(cell)));
  }
  document.querySelectorAll("article table").forEach(markProse);
  for (const box of document.querySelectorAll(".wsi-table")) {
    new ResizeObserver(() => requestAnimationFrame(() => markScrolling(box))).observe(box);
  }
});
