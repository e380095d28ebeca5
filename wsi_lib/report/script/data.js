// Reading what page.py and contents.py put in the page. A word is read when it is first needed.

const parsed = new Map();
const loaded = new Map();

function block(name) {
  if (!parsed.has(name)) {
    parsed.set(name, JSON.parse(document.getElementById(`data-${name}`).textContent));
  }
  return parsed.get(name);
}

export const report = block("report");

const spelt = (cells = []) => cells.map((cell) => block("strings")[cell]);

export function readWord(number) {
  const { branches, uses: columns, scores } = block(`word-${number}`);
  const uses = columns.id.map((id, index) => {
    const text = block("strings")[columns.text[index]];
    const [start = 0, end = 0, occurrence = 1] = columns.span[index];
    return {
      index,
      id,
      text,
      occurrence,
      left: text.slice(0, start),
      target: text.slice(start, end),
      right: text.slice(end),
      row: columns.row[index],
      branch: columns.branch[index],
      found: columns.confidence[index],
      remark: columns.remark[index] ?? "",
      place: columns.place[index],
      group: columns.group[index],
      cells: spelt(columns.cells[index]),
    };
  });
  return { ...report.words[number], number, branches, uses, scores };
}

// As `readWord`, but always the same object, for words that are looked at.
export function loadWord(number) {
  if (!loaded.has(number)) loaded.set(number, readWord(number));
  return loaded.get(number);
}

export function skippedRows() {
  return block("skipped").map(([row, id, word, text, reason, cells]) => {
    return { row, id, word, text, reason, cells: spelt(cells) };
  });
}
