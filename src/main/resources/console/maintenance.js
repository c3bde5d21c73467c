// Jobs, dead letters and the daily summaries.

import { call, every, path } from './admin.js';
import { draw, element, empty, find, number, pager, reporting, state, table, text, time } from './dom.js';
import { targetLink } from './targets.js';

const showJobs = reporting('#jobs', async () => {
  const { items } = await call('jobs?limit=10');
  draw(find('#jobs .body'), items, () =>
    items.length
      ? table(
          items,
          ['Job', (job) => [job.kind, element('br'), state(job.state)]],
          ['Progress', progress],
          ['Started', (job) => time(job.startedAt), 'right'],
        )
      : empty('No job has run yet.'),
  );
});

/** A job's figures are its only numbers. It does not know how far it has to go. */
function progress(job) {
  const figures = Object.entries(job).filter(([, value]) => typeof value === 'number');
  return [
    figures.map(([name, value]) => `${number(value)} ${name}`).join(', '),
    ...(job.state === 'running' ? [element('progress', { ariaLabel: 'Running' })] : []),
    element('p', { className: 'problem' }, job.error ?? ''),
  ];
}

let lettersCursor = '';

const showLetters = reporting('#letters', async (cursor = lettersCursor) => {
  lettersCursor = cursor;
  const page = await call(path`dead-letters?limit=20&cursor=${cursor}`);
  if (cursor !== lettersCursor) return;
  draw(find('#letters .body'), [page, cursor], () => [letters(page.items), ...pager(page, cursor, showLetters)]);
});

function letters(items) {
  if (!items.length) return empty('No change is waiting here.');
  return table(
    items,
    ['Refused', (each) => time(each.refusedAt)],
    ['Change', (each) => [each.op, each.delta, each.counter].filter((word) => word != null).join(' ')],
    ['Target', (each) => [`${each.type} `, targetLink(each.type, each.id)]],
    ['User', (each) => text(each.user)],
    ['Reason', (each) => text(each.reason)],
  );
}

export function showLetterCount(count) {
  find('#letters small').textContent = count ? number(count) : '';
  find('#replay').hidden = !count;
}

async function replay() {
  let [stored, refused, cursor] = [0, 0, ''];
  do {
    const part = await call(path`dead-letters/replay?cursor=${cursor}`, 'POST');
    [stored, refused, cursor] = [stored + part.stored, refused + part.refused, part.next];
    find('#replayed').textContent = `${number(stored)} stored, ${number(refused)} refused again.`;
  } while (cursor);
  await showLetters('');
}

const showSummaries = reporting('#summaries', async () => {
  const { items } = await call('summaries');
  draw(find('#summaries .body'), items, () =>
    items.length ? items.map(day) : empty('The first comes after the nightly reconcile.'),
  );
});

function day({ summary, webhook }, index) {
  const { reconcile, deadLetters } = summary;
  const facts = [
    `Reconcile ${reconcile.state}: ${number(reconcile.checked)} checked, ${number(reconcile.repaired)} repaired`,
    `Dead letters: ${number(deadLetters.total)} (${number(deadLetters.inLastDay)} new)`,
    ...(webhook.attempts ? [`Webhook: ${webhook.state}${webhook.error ? ` (${webhook.error})` : ''}`] : []),
  ];
  const places = (type, list, sign) =>
    (list ?? []).map((place) =>
      element('span', { className: 'place' }, targetLink(type, place.id), ` ${sign}${number(place.count)}`),
    );
  return element(
    'details',
    { open: index === 0 },
    element('summary', {}, element('b', {}, summary.day), element('span', { className: 'note' }, facts.join(' · '))),
    table(
      summary.counters,
      ['Counter', (line) => `${line.type}.${line.counter}`],
      ['Total', (line) => number(line.total), 'right'],
      ['Change', (line) => line.change?.toLocaleString('en', { signDisplay: 'exceptZero' }) ?? '–', 'right'],
      ['Targets', (line) => number(line.targets), 'right'],
      ['Largest', (line) => places(line.type, line.top, '')],
      ['Rising', (line) => places(line.type, line.rising, '+')],
    ),
  );
}

function onPress(button, work) {
  button.onclick = async () => {
    button.disabled = true;
    await work();
    button.disabled = false;
  };
}

export function startMaintenance() {
  onPress(find('#reconcile'), reporting('#jobs', () => call('reconcile', 'POST').then(() => showJobs())));
  onPress(find('#replay'), reporting('#letters', replay));
  every(2000, showJobs);
  every(5000, showLetters);
  every(30_000, showSummaries);
}
