// The live charts. They hold what this tab has seen, up to five minutes of it.

import { find } from './dom.js';

const LONGEST_SECONDS = 300;
const SHORTEST_SECONDS = 30;
const HEIGHT = 150;
const OUTCOMES = { writes: '--accent', reads: '--good', refused: '--warn', failed: '--bad' };

const color = (name) => () => getComputedStyle(document.body).getPropertyValue(name);
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format;
const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString('en', { hourCycle: 'h23' });

function axis(label, more) {
  return {
    stroke: color('--faint'),
    font: '11px system-ui, sans-serif',
    grid: { stroke: color('--line'), width: 1 },
    ticks: { show: false },
    values: (plot, marks) => marks.map(label),
    ...more,
  };
}

function line([label, name]) {
  return {
    label,
    // A line that never leaves zero is grey, so that red always means something.
    stroke: (plot, series) => color(plot.data[series]?.some(Boolean) ? name : '--faint')(),
    width: 1.75,
    points: { show: false },
    value: (plot, value, series, index) => {
      const shown = index === null ? plot.data[series]?.at(-1) : value;
      return shown == null ? '–' : short(shown);
    },
  };
}

/** Returns a function that adds a value to each line, and sets the card's large figure. */
function chart(card, lines) {
  const place = find(`${card} .chart`);
  const series = [{}, ...Object.entries(lines).map(line)];
  const data = series.map(() => []);
  const size = () => ({ width: place.clientWidth, height: HEIGHT });
  const options = {
    ...size(),
    series,
    axes: [axis(clock, { space: 90, size: 24, grid: { show: false } }), axis(short, { size: 40 })],
    scales: {
      x: { range: (plot, first, last) => [Math.min(first, last - SHORTEST_SECONDS), last] },
      y: { range: (plot, least, most) => [0, Math.max(1, most * 1.15)] },
    },
    cursor: { y: false, drag: { x: false } },
    legend: { markers: { width: 0, fill: (plot, index) => `var(${Object.values(lines)[index - 1]})` } },
  };
  const plot = new uPlot(options, data, place);
  new ResizeObserver(() => plot.setSize(size())).observe(place);
  return (figure, values) => {
    const now = Date.now() / 1000;
    data.forEach((column, index) => column.push(index ? values[index - 1] ?? null : now));
    while (data[0][0] < now - LONGEST_SECONDS) data.forEach((column) => column.shift());
    plot.setData(data);
    plot.setLegend({ idx: plot.cursor.idx ?? null });
    find(`${card} .figure b`).textContent =
      figure == null ? '–' : figure.toLocaleString('en', { maximumFractionDigits: figure < 10 ? 1 : 0 });
  };
}

/** Interpolates within a bucket, as Prometheus does. Past the last bucket, gives its bound. */
function percentile(share, buckets, total) {
  if (total === 0) return null;
  let below = { millis: 0, within: 0 };
  for (const bucket of buckets) {
    if (bucket.within >= share * total) {
      const part = (share * total - below.within) / (bucket.within - below.within);
      return below.millis + part * (bucket.millis - below.millis);
    }
    below = bucket;
  }
  return below.millis;
}

/** Returns a function that takes each reply of /admin/traffic, or null where there was none. */
export function trafficCharts() {
  const traffic = chart('#traffic', OUTCOMES);
  const latency = chart('#latency', { median: '--accent', '99th percentile': '--warn' });
  let last = null;
  return (now) => {
    const before = last;
    last = now;
    if (!now || before?.process !== now.process) {
      traffic(null, []);
      latency(null, []);
      return;
    }
    const seconds = (now.clockMillis - before.clockMillis) / 1000;
    const counts = Object.keys(OUTCOMES).map((outcome) => now[outcome] - before[outcome]);
    const total = counts.reduce((sum, count) => sum + count);
    const buckets = now.latency.map(({ millis, within }, index) => ({
      millis,
      within: within - (before.latency[index]?.within ?? 0),
    }));
    const [median, slow] = [0.5, 0.99].map((share) => percentile(share, buckets, total));
    traffic(total / seconds, counts.map((count) => count / seconds));
    latency(slow, [median, slow]);
  };
}

export function backlogChart() {
  const backlog = chart('#backlog', { changes: '--accent' });
  return (changes) => backlog(changes, [changes]);
}
