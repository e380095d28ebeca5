// Shares after a correction. Tests hold these equal to their Python twins.

const Z = 1.959964;

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// As `wording.percentages`: they add up to 100, by largest remainder.
export function percentages(sizes) {
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const points = sizes.map((size) => Math.floor((100 * size) / total));
  const remainder = (k) => (100 * sizes[k]) % total;
  const missing = points.reduce((rest, share) => rest - share, 100);
  const byRemainder = [...sizes.keys()].sort((a, b) => remainder(b) - remainder(a));
  for (const k of byRemainder.slice(0, missing)) points[k] += 1;
  return points.map((share, k) => {
    const extreme = sizes[k] > 0 && sizes[k] < total && { 0: "<1%", 100: ">99%" }[share];
    return extreme || `${share}%`;
  });
}

// As `groups.shares`: Wilson's 95% interval.
export function interval(part, total) {
  const centre = (part + Z ** 2 / 2) / (total + Z ** 2);
  const radius = (Z * Math.sqrt((part * (total - part)) / total + Z ** 2 / 4)) / (total + Z ** 2);
  return [Math.max(centre - radius, 0), Math.min(centre + radius, 1)];
}

// [value, how often it occurs], the commonest first.
export function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}
