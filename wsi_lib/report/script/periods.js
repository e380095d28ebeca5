// The senses' shares in each period or other group, with their intervals.

import { chart } from "./chart.js";
import { report } from "./data.js";
import { bar, button, make, table, tag } from "./dom.js";
import { count, interval, percentages } from "./numbers.js";
import { NONE } from "./senses.js";

const SHORT_TABLE = 6;

// Senses without a colour of their own share one column.
function series(word) {
  const small = word.senses.filter(({ colour }) => colour === "small");
  const pooled = {
    name: "smaller",
    terms: [],
    colour: "small",
    members: small.flatMap((s) => s.members),
  };
  const own = word.senses.filter(({ colour }) => colour !== "small");
  const [real, none] = [own.filter(({ id }) => id !== NONE), own.filter(({ id }) => id === NONE)];
  return [...real, ...(small.length ? [pooled] : []), ...none];
}

function countGroups(senses) {
  const blank = (name, index) => ({ name, index, sizes: senses.map(() => 0), total: 0 });
  const groups = report.groups.names.map(blank);
  for (const [k, { members }] of senses.entries()) {
    for (const { group } of members) {
      groups[group].sizes[k] += 1;
      groups[group].total += 1;
    }
  }
  return groups;
}

function shareTable(senses, groups, list) {
  const row = ({ name, index, sizes, total }) => {
    const cells = percentages(sizes).map((share, k) => {
      const [low, high] = interval(sizes[k], total).map((end) => Math.round(100 * end));
      return [share, " ", make("small", {}, `${low}–${high}`)];
    });
    const parts = bar(senses.map(({ colour }, k) => [colour, sizes[k]]));
    const link = button(name, () => list(index), { className: "link" });
    return [link, total.toLocaleString("en"), make("td.wide", {}, parts), ...cells];
  };
  const header = [report.groups.by, "Uses", make("td.wide"), ...senses.map(tag)];
  const rows = groups.filter(({ total }) => total).map(row);
  return table("shares", `Shares by ${report.groups.by}`, header, rows);
}

// `list(group)` lists a group's uses.
export function shareSection(word, list) {
  if (!report.groups) return [];
  const senses = series(word);
  const groups = countGroups(senses);
  const periods = groups.slice(0, report.groups.periods);
  const charted = periods.filter(({ total }) => total).length > 2;
  const numbers = shareTable(senses, groups, list);
  const rest = groups.slice(periods.length).reduce((sum, { total }) => sum + total, 0);
  const left = charted && rest > 0 && ` The chart leaves out ${count(rest, "use")} of no period.`;
  const folded = charted && groups.length > SHORT_TABLE;
  const noun = periods.length ? "period" : "group";
  return [
    make("h3.part", {}, `Shares by ${report.groups.by}`),
    make("p.note", {}, `With 95% intervals. Click a ${noun} to list its uses.`, left),
    charted && chart(senses, periods, list),
    folded ? make("details", {}, make("summary", {}, "The numbers"), numbers) : numbers,
  ];
}
