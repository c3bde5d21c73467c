// Dead letters, and their replay.

import { action, tell } from './actions.js';
import { targetLink, userLink } from './address.js';
import { call, path } from './admin.js';
import { empty, find, number, table, text, time } from './dom.js';
import { pagedList } from './pages.js';
import { may } from './session.js';

const card = find('#letters');

function letters(items) {
  if (!items.length) return empty('No change is waiting here.');
  return table(
    items,
    JSON.stringify,
    ['Refused', (each) => time(each.refusedAt)],
    ['Change', (each) => [each.op, each.delta, each.counter].filter((word) => word != null).join(' ')],
    ['Target', (each) => [`${each.type} `, targetLink(each.type, each.id)]],
    ['User', (each) => userLink(each.user)],
    ['Reason', (each) => text(each.reason)],
  );
}

export function showLetterCount(count) {
  const replay = find('#replay');
  find('#letters small').textContent = count ? number(count) : '';
  if (!count && replay === document.activeElement) find('#letters h2').focus();
  replay.hidden = !count || !may('operate');
}

async function replay() {
  const line = tell(card, {});
  let [stored, refused, cursor] = [0, 0, ''];
  do {
    const part = await call(path`dead-letters/replay?cursor=${cursor}`, 'POST');
    [stored, refused, cursor] = [stored + part.stored, refused + part.refused, part.next];
    line.textContent = `${number(stored)} stored, ${number(refused)} refused again.`;
  } while (cursor);
}

export function startLetters() {
  const choose = pagedList(card, 5000);
  const list = { route: 'dead-letters', render: letters };
  choose(list);
  find('#replay').onclick = action(card, async () => {
    await replay();
    choose(null);
    choose(list);
  });
}
