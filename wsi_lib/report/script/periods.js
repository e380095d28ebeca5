// The senses' shares in each period or other group, with their intervals.

import { report } from "./data.js";
import { bar, button, draw, make, table, tag } from "./dom.js";
import { count, interval, percentages } from "./numbers.js";
import { NONE } from "./senses.js";

const PLOT = { left: 42, top: 10, height: 220, bottom: 46 };
const CHARACTER = 7; // about the width of one in a label
const SHORT_TABLE = 6;

// Senses without a colour of their own share one column.
function series(word) {
  const small = word.senses.filter(({ colour }) => colour === "small");
  const pooled = { name: "smaller", colour: "small", members: small.flatMap((s) => s.members) };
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

function chart(senses, periods, width, list) {
  const node = make("figure.chart");
  const height = PLOT.top + PLOT.height + PLOT.bottom;
  const label = `Shares of the senses by ${report.groups.by}. The table has the numbers.`;
  const svg = draw(node, "svg", { viewBox: `0 0 ${width} ${height}`, "aria-label": label });
  const step = (width - PLOT.left) / periods.length;
  const x = ({ index }) => PLOT.left + step * (index + 0.5);
  const y = (share) => PLOT.top + PLOT.height * (1 - share);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    draw(svg, "line", { x1: PLOT.left, x2: width, y1: y(share), y2: y(share) });
    draw(svg, "text", { x: PLOT.left - 6, y: y(share) + 4, class: "end" }, `${100 * share}%`);
  }
  const present = periods.filter(({ total }) => total);
  for (const [k, { colour }] of senses.entries()) {
    const share = (it) => y(it.sizes[k] / it.total);
    const edge = (end) => present.map((it) => [x(it), y(interval(it.sizes[k], it.total)[end])]);
    draw(svg, "polygon", { class: colour, points: [...edge(0), ...edge(1).reverse()] });
    draw(svg, "polyline", { class: colour, points: present.map((it) => [x(it), share(it)]) });
    for (const it of present)
      draw(svg, "circle", { class: colour, cx: x(it), cy: share(it), r: 3 });
  }
  // Where whole ranges have no room, a period is called by its beginning.
  const room = (names) => (Math.max(...names.map((name) => name.length)) + 2) * CHARACTER;
  const whole = periods.map(({ name }) => name);
  const names = room(whole) > step ? whole.map((name) => name.replace(/–.*/, "–")) : whole;
  for (const period of periods) {
    if (period.index % Math.ceil(room(names) / step)) continue;
    draw(svg, "text", { x: x(period), y: y(0) + 20 }, names[period.index]);
    draw(svg, "text", { x: x(period), y: y(0) + 37, class: "size" }, period.total);
  }
  draw(svg, "text", { x: PLOT.left - 6, y: y(0) + 37, class: "end size" }, "uses");
  for (const period of present) {
    const area = draw(svg, "rect", { x: x(period) - step / 2, width: step, height });
    draw(area, "title", {}, `${period.name}: ${count(period.total, "use")}`);
    area.onclick = () => list(period.index);
  }
  node.append(make("p.legend", {}, senses.map(tag)));
  return node;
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

// `list(group)` lists a group's uses. A chart is drawn for `width` pixels.
export function shareSection(word, width, list) {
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
    charted && chart(senses, periods, width, list),
    folded ? make("details", {}, make("summary", {}, "The numbers"), numbers) : numbers,
  ];
}
