// The senses' shares over the periods: a panel for each sense, with its intervals as a band.

import { draw, fill, make, tag } from "./dom.js";
import { count, interval } from "./numbers.js";

const PLOT = { left: 42, top: 6, height: 72, axis: 40 };
const CHARACTER = 7; // about the width of one in a label

const heightOf = (share) => PLOT.top + PLOT.height * (1 - share);

function panel(node, { colour, name }, k, { present, width, step, x }, list) {
  const height = PLOT.height + 2 * PLOT.top;
  const about = { role: "img", "aria-label": `Shares of ${name}. The table has the numbers.` };
  const svg = draw(node, "svg", { viewBox: `0 0 ${width} ${height}`, class: colour, ...about });
  for (const share of [0, 0.5, 1]) {
    const y = heightOf(share);
    draw(svg, "line", { x1: PLOT.left, x2: width, y1: y, y2: y });
    draw(svg, "text", { x: PLOT.left - 6, y: y + 4, class: "end faint" }, `${100 * share}%`);
  }
  const trace = (share) => present.map((it) => [x(it), heightOf(share(it.sizes[k], it.total))]);
  const [low, high] = [0, 1].map((end) => trace((part, total) => interval(part, total)[end]));
  const points = trace((part, total) => part / total);
  draw(svg, "polygon", { points: [...low, ...high.reverse()] });
  draw(svg, "polyline", { points });
  for (const [cx, cy] of points) draw(svg, "circle", { cx, cy, r: 2.5 });
  for (const period of present) {
    const area = draw(svg, "rect", { x: x(period) - step / 2, width: step, height });
    draw(area, "title", {}, `${period.name}: ${period.sizes[k]} of ${count(period.total, "use")}`);
    area.onclick = () => list(period.index);
  }
}

// Where whole ranges have no room, a period is called by its beginning.
function axis(node, periods, { width, step, x }, list) {
  const svg = draw(node, "svg", { viewBox: `0 0 ${width} ${PLOT.axis}`, "aria-hidden": true });
  const room = (names) => (Math.max(...names.map((name) => name.length)) + 1) * CHARACTER;
  const whole = periods.map(({ name }) => name);
  const names = room(whole) > step ? whole.map((name) => name.replace(/–.*/, "–")) : whole;
  for (const period of periods) {
    const title = { x: x(period), y: 14, class: "period" };
    if (period.index % Math.ceil(room(names) / step) === 0) {
      draw(svg, "text", title, names[period.index]).onclick = () =>
        period.total && list(period.index);
    }
    if (step > 4 * CHARACTER)
      draw(svg, "text", { x: x(period), y: 32, class: "faint" }, period.total);
  }
  if (step > 4 * CHARACTER)
    draw(svg, "text", { x: PLOT.left - 6, y: 32, class: "end faint" }, "uses");
}

// It is drawn at its size on the screen, so that its text stays legible on a phone.
export function chart(senses, periods, list) {
  const node = make("figure.chart");
  const present = periods.filter(({ total }) => total);
  let drawnWidth = 0;
  const redraw = (width) => {
    const step = (width - PLOT.left) / periods.length;
    const layout = { present, width, step, x: ({ index }) => PLOT.left + step * (index + 0.5) };
    fill(node);
    for (const [k, sense] of senses.entries()) {
      node.append(make("p", {}, tag(sense), " ", sense.terms.slice(0, 3).join(", ")));
      panel(node, sense, k, layout, list);
    }
    axis(node, periods, layout, list);
    drawnWidth = width;
  };
  const fit = (width) => width > 2 * PLOT.left && width !== drawnWidth && redraw(width);
  fit(document.querySelector("main").clientWidth);
  new ResizeObserver(() => requestAnimationFrame(() => fit(node.clientWidth))).observe(node);
  return node;
}
