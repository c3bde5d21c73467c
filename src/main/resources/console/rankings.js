// Trending, and the hottest targets.

import { targetLink } from './address.js';
import { call, path } from './admin.js';
import { element, empty, find, number, table } from './dom.js';
import { draw, steadyOrder } from './draw.js';
import { watch } from './refresh.js';
import { session } from './session.js';

const byId = (each) => each.id;
const byTarget = (each) => `${each.type}/${each.id}`;

export function startTrending() {
  const [counter, hours, body] = ['#trending-counter', '#trending-hours', '#trending .body'].map(find);
  const ranked = session.counters.filter((each) => each.trending);
  if (!ranked.length) {
    find('#trending .row').hidden = true;
    body.append(empty('No counter is declared with trending: true.'));
    return;
  }
  counter.append(...ranked.map((each) => new Option(`${each.type}.${each.counter}`)));
  const chosen = () => ranked[counter.selectedIndex];
  const steady = steadyOrder(body, byId);
  const load = () => call(path`trending/${chosen().type}/${chosen().counter}?hours=${hours.value}&limit=10`);
  const refresh = watch(find('#trending'), 5000, load, ({ items }) => draw(body, gains(chosen().type, steady(items))));
  counter.onchange = hours.onchange = () => {
    draw(body, []);
    refresh();
  };
}

function gains(type, items) {
  if (!items.length) return empty('Nothing has gained in this window.');
  const max = Math.max(...items.map((each) => each.count));
  return table(
    items,
    byId,
    ['Target', (each) => targetLink(type, each.id)],
    ['', (each) => element('meter', { max, value: each.gone ? 0 : each.count, ariaHidden: 'true' })],
    ['Gain', (each) => (each.gone ? '–' : `+${number(each.count)}`), 'right'],
  );
}

const steadyHottest = steadyOrder(find('#hottest .body'), byTarget);

/** Takes the reply of /admin/status. Gateways pool their rates in PostgreSQL. */
export function showHottest({ hottest, postgres }) {
  const items = steadyHottest(hottest);
  draw(
    find('#hottest .body'),
    items.length
      ? table(
          items,
          byTarget,
          ['Target', (each) => [`${each.type} `, targetLink(each.type, each.id)]],
          ['Writes a second', (each) => (each.gone ? '–' : number(each.rate)), 'right'],
          ['Shards', (each) => number(each.shards), 'right'],
        )
      : empty(postgres === 'up' ? 'No target is busy.' : 'Not known while PostgreSQL is down.'),
  );
}
