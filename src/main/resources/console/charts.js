// The live charts, which hold up to five minutes of what this tab has seen, and the bars of a history.

import { find, signed } from './dom.js';

const LONGEST_SECONDS = 300;
const SHORTEST_SECONDS = 30;
const HEIGHT = 150;
const DAY_STEPS = [1, 2, 3, 7, 14, 30, 60, 90, 180];
const OUTCOMES = { writes: '--accent', reads: '--good', refused: '--warn', failed: '--bad' };

const color = (name) => () => getComputedStyle(document.body).getPropertyValue(name);
const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 }).format;
const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString('en', { hourCycle: 'h23' });
const dayName = (day) => new Date(day).toLocaleDateString('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });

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

/** Returns {show, remove}. `show` takes the items of a history, and a loss hangs below the axis. */
export function dailyBars(place) {
  let days = [];
  const size = () => ({ width: place.clientWidth, height: HEIGHT });
  const nameOf = (index) => (days[index] ? dayName(days[index].day) : '');
  const bars = {
    label: 'gain',
    fill: color('--accent'),
    width: 0,
    paths: uPlot.paths.bars({ size: [0.8, 40] }),
    points: { show: false },
    value: (plot, value, series, index) => {
      const shown = index ?? days.length - 1;
      return days[shown] ? `${signed(days[shown].count)} on ${nameOf(shown)}` : '–';
    },
  };
  const options = {
    ...size(),
    series: [{}, bars],
    axes: [
      axis(nameOf, { space: 55, size: 24, incrs: DAY_STEPS, grid: { show: false } }),
      axis((mark) => (Number.isInteger(mark) ? short(mark) : ''), { size: 44, space: 24 }),
    ],
    scales: {
      x: { time: false, range: () => [-0.5, Math.max(1, days.length) - 0.5] },
      y: { range: (plot, least, most) => [Math.min(0, least * 1.15), Math.max(1, most * 1.15)] },
    },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    legend: { markers: { width: 0, fill: () => 'var(--accent)' } },
  };
  const plot = new uPlot(options, [[], []], place);
  const resizing = new ResizeObserver(() => plot.setSize(size()));
  resizing.observe(place);
  return {
    show(items) {
      days = items;
      plot.setData([days.map((each, index) => index), days.map((each) => each.count)]);
      plot.setLegend({ idx: plot.cursor.idx ?? null });
    },
    remove() {
      resizing.disconnect();
      plot.destroy();
    },
  };
}
