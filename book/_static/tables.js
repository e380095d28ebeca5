// Marks what book.css needs to know about a table in order to show it on a phone.
document.addEventListener("DOMContentLoaded", () => {
  for (const box of document.querySelectorAll(".wsi-table")) {
    const mark = () => box.classList.toggle("wsi-scrolls", box.scrollWidth > box.clientWidth);
    new ResizeObserver(() => requestAnimationFrame(mark)).observe(box);
  }
  for (const table of document.querySelectorAll("article table")) {
    const cells = [...table.querySelectorAll("td, th")];
    const text = (cell) => cell.textContent.trim();
    for (const cell of cells) cell.classList.toggle("wsi-name", /^\S{1,24}$/.test(text(cell)));

    // Sentences are unreadable in narrow columns, so such a table's rows become paragraphs.
    const isProse = (cell) => text(cell).length > 40;
    const heads = table.tHead?.rows[0].cells ?? [];
    const body = cells.filter((cell) => cell.closest("tbody"));
    if (heads.length < 3 || !body.some(isProse) || body.some((cell) => cell.rowSpan > 1)) continue;
    table.classList.add("wsi-prose");
    const long = new Set(body.filter(isProse).map((cell) => cell.cellIndex));
    for (const cell of body) {
      cell.dataset.column = text(heads[cell.cellIndex]);
      cell.classList.toggle("wsi-long", long.has(cell.cellIndex));
    }
  }
});
