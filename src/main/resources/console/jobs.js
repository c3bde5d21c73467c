// The latest jobs, and the progress of one that an action has started.

import { action, tell } from './actions.js';
import { call, path } from './admin.js';
import { element, empty, find, number, state, table, text, time } from './dom.js';
import { draw } from './draw.js';
import { refreshAll, sleep, watch } from './refresh.js';
import { may } from './session.js';

const FOLLOW_MILLIS = 500;

/** A job's figures are its only numbers. It does not know how far it has to go. */
function progress(job) {
  const figures = Object.entries(job).filter(([, value]) => typeof value === 'number');
  return [
    figures.map(([name, value]) => `${number(value)} ${name}`).join(', '),
    ...(job.state === 'running' ? [element('progress', { ariaLabel: 'Running' })] : []),
    element('p', { className: 'error' }, job.error ?? ''),
  ];
}

/** Shows the job in the card until it ends, whatever else the card shows meanwhile. */
export async function follow(card, title, job) {
  const line = tell(card, { className: 'ongoing' });
  const show = () => {
    const heading = element('p', {}, ...title.map((part) => part.cloneNode?.(true) ?? part));
    draw(line, [heading, element('div', {}, state(job.state), ' · ', ...progress(job))]);
  };
  for (show(); job.state === 'running'; show()) {
    await sleep(FOLLOW_MILLIS);
    job = await call(path`jobs/${job.id}`).catch((problem) => ({
      ...job,
      state: problem.status === 404 ? 'unknown' : job.state,
      error: problem.message,
    }));
  }
  line.className = '';
  refreshAll();
}

function jobs(items) {
  if (!items.length) return empty('No job has run yet.');
  return table(
    items,
    (job) => job.id,
    ['Job', (job) => [job.kind, element('br'), state(job.state)]],
    ['Progress', progress],
    ['Started', (job) => [time(job.startedAt), element('br'), text(job.startedBy)], 'right'],
  );
}

export function startJobs() {
  const card = find('#jobs');
  let ended;
  watch(card, 2000, () => call('jobs?limit=10'), ({ items }) => {
    draw(find('#jobs .body'), jobs(items));
    // A job that ends has changed something, whoever started it.
    const before = ended;
    ended = items.filter((job) => job.state !== 'running').map((job) => job.id).join();
    if (before !== undefined && before !== ended) refreshAll();
  });
  find('#reconcile').hidden = !may('operate');
  find('#reconcile').onclick = action(card, () => call('reconcile', 'POST'));
}
