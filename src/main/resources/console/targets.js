// One target's counts and reactors, trending, the hottest targets, and dev's like button.

import { call, every, path } from './admin.js';
import { draw, element, empty, find, number, pager, reporting, table, text, time } from './dom.js';

const TRIED_ID = '42';
const TRYING_USER = 'you';

let counters = [];

/** What the Target card shows: {type, id, counter, cursor}. A late reply for another is dropped. */
let chosen = null;

const reactionsOf = (type) =>
  counters.filter((each) => each.type === type && each.kind === 'reaction').map((each) => each.counter);

export function targetLink(type, id) {
  const onclick = () => {
    choose(type, id);
    find('#target').scrollIntoView({ block: 'nearest' });
  };
  return element('button', { className: 'link', onclick }, text(id));
}

function choose(type, id) {
  find('#target-type').value = type;
  find('#target-id').value = id;
  draw(find('#counts'), null, () => []);
  draw(find('#reactors'), null, () => []);
  view({ type, id, counter: reactionsOf(type)[0], cursor: '' });
}

function view(next) {
  chosen = next;
  showTarget();
}

const showTarget = reporting('#target', async () => {
  const asked = chosen;
  if (!asked) return;
  const { type, id, counter, cursor } = asked;
  const target = await call(path`targets/${type}/${id}`);
  if (asked !== chosen) return;
  draw(find('#counts'), [target, counter], () => counts(target, counter));
  if (!counter) return;
  const page = await call(path`targets/${type}/${id}/reactions/${counter}?limit=20&cursor=${cursor}`);
  if (asked === chosen) draw(find('#reactors'), [page, asked], () => reactors(page, asked));
});

function counts(target, listed) {
  const tiles = Object.entries(target.counts).map(([counter, count]) =>
    element(
      'button',
      {
        className: 'count',
        disabled: !reactionsOf(target.type).includes(counter),
        ariaPressed: String(counter === listed),
        onclick: () => view({ ...chosen, counter, cursor: '' }),
      },
      element('b', {}, number(count)),
      counter,
    ),
  );
  const doubt = element('p', { className: 'note' }, 'A store is away, so these may be stale.');
  return target.degraded ? [...tiles, doubt] : tiles;
}

function reactors(page, { counter, cursor }) {
  const list = page.items.length
    ? table(page.items, ['User', (each) => text(each.user)], ['At', (each) => time(each.at), 'right'])
    : empty(`No ${counter} is stored.`);
  return [list, ...pager(page, cursor, (to) => view({ ...chosen, cursor: to }))];
}

function startTrending(ranked) {
  const [counter, hours, body] = ['#trending-counter', '#trending-hours', '#trending .body'].map(find);
  if (!ranked.length) {
    find('#trending .row').hidden = true;
    body.append(empty('No counter is declared with trending: true.'));
    return;
  }
  counter.append(...ranked.map((each) => new Option(`${each.type}.${each.counter}`)));
  const route = ({ type, counter }) => path`trending/${type}/${counter}?hours=${hours.value}&limit=8`;
  const show = reporting('#trending', async () => {
    const asked = ranked[counter.selectedIndex];
    const sent = route(asked);
    const { items } = await call(sent);
    if (sent === route(ranked[counter.selectedIndex])) draw(body, [items, sent], () => ranking(asked.type, items));
  });
  counter.onchange = hours.onchange = show;
  every(15_000, show);
}

function ranking(type, items) {
  if (!items.length) return empty('Nothing has gained in this window.');
  return table(
    items,
    ['Target', (each) => targetLink(type, each.id)],
    ['', (each) => element('meter', { max: items[0].count, value: each.count, ariaHidden: 'true' })],
    ['Gain', (each) => `+${number(each.count)}`, 'right'],
  );
}

/** Takes the reply of /admin/status. Gateways pool their rates in PostgreSQL. */
export function showHottest({ hottest, postgres }) {
  draw(find('#hottest .body'), [hottest, postgres], () =>
    hottest.length
      ? table(
          hottest,
          ['Target', (each) => [`${each.type} `, targetLink(each.type, each.id)]],
          ['Writes a second', (each) => number(each.rate), 'right'],
          ['Shards', (each) => number(each.shards), 'right'],
        )
      : empty(postgres === 'up' ? 'No target is busy.' : 'Not known while PostgreSQL is down.'),
  );
}

function startTrying({ type, counter }) {
  const button = find('#like');
  const method = () => (button.ariaPressed === 'true' ? 'DELETE' : 'PUT');
  const show = (target) => {
    button.ariaPressed = String(target.mine?.includes(counter) ?? false);
    find('#like span').textContent = `${counter} · ${number(target.counts[counter])}`;
    find('#try code').textContent =
      `${method()} ${path`/v1/targets/${type}/${TRIED_ID}/reactions/${counter}?user=${TRYING_USER}`}`;
  };
  button.onclick = reporting('#try', async () => {
    show(await call(path`try/${type}/${TRIED_ID}/${counter}?user=${TRYING_USER}`, method()));
    showTarget();
  });
  find('#try').hidden = false;
  choose(type, TRIED_ID);
  every(2000, reporting('#try', async () => show(await call(path`targets/${type}/${TRIED_ID}?user=${TRYING_USER}`))));
}

/** Takes the reply of /admin/types. */
export function startTargets(declared) {
  counters = declared.counters;
  find('#target-type').append(...[...new Set(counters.map((each) => each.type))].map((type) => new Option(type)));
  find('#target form').onsubmit = (event) => {
    event.preventDefault();
    choose(find('#target-type').value, find('#target-id').value);
  };
  every(2000, showTarget);
  startTrending(counters.filter((each) => each.trending));
  const reaction = counters.find((each) => each.kind === 'reaction');
  if (declared.dev && reaction) startTrying(reaction);
}
