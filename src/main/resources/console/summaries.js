// The daily summaries.

import { targetLink } from './address.js';
import { call } from './admin.js';
import { element, empty, find, keyed, number, table } from './dom.js';
import { draw } from './draw.js';
import { watch } from './refresh.js';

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
  const details = element(
    'details',
    { open: index === 0 },
    element('summary', {}, element('b', {}, summary.day), element('span', { className: 'note' }, facts.join(' · '))),
    table(
      summary.counters,
      (line) => `${line.type}.${line.counter}`,
      ['Counter', (line) => `${line.type}.${line.counter}`],
      ['Total', (line) => number(line.total), 'right'],
      ['Change', (line) => line.change?.toLocaleString('en', { signDisplay: 'exceptZero' }) ?? '–', 'right'],
      ['Targets', (line) => number(line.targets), 'right'],
      ['Largest', (line) => places(line.type, line.top, '')],
      ['Rising', (line) => places(line.type, line.rising, '+')],
    ),
  );
  return keyed(summary.day, details);
}

export function startSummaries() {
  const none = () => empty('The first comes after the nightly reconcile.');
  watch(find('#summaries'), 10_000, () => call('summaries'), ({ items }) =>
    draw(find('#summaries .body'), items.length ? items.map(day) : none()),
  );
}
