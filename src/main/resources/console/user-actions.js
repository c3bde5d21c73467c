// What a moderator can do to a user.

import { action, ask, tell } from './actions.js';
import { call, download, path } from './admin.js';
import { button, keyed, text } from './dom.js';
import { follow } from './jobs.js';

/** Returns the buttons. Each acts on this user, whatever the card shows by the time it is agreed. */
export function userActions(card, user, { banned }) {
  const route = path`users/${user}`;
  const offer = (label, work, more) => button(label, action(card, work), more);

  async function save() {
    const line = tell(card, { className: 'ongoing' }, 'Exporting ', text(user), '…');
    await download(`${route}/export`, `user-${user}.jsonl`).finally(() => line.remove());
    tell(card, {}, 'Exported ', text(user), '.');
  }

  async function merge() {
    const answer = await ask({
      title: ['Merge ', text(user), ' into another user?'],
      words: 'Their reactions, comments and targets go to that user.',
      field: { label: 'Id of the user who stays', required: true },
      verb: 'Merge',
      final: true,
    });
    if (!answer) return;
    const job = await call(`${route}/merge`, 'POST', { into: answer.value });
    follow(card, ['Merging ', text(user), ' into ', text(answer.value)], job);
  }

  async function erase() {
    const answer = await ask({
      title: ['Erase ', text(user), '?'],
      words:
        'Their reactions, comments, followers and counts are removed, and their targets lose their owner. ' +
        (banned ? 'The ban stays.' : 'They can write again unless you ban them.'),
      verb: 'Erase',
      final: true,
    });
    if (answer) follow(card, ['Erasing ', text(user)], await call(route, 'DELETE'));
  }

  return [
    keyed('Ban', offer(banned ? 'Unban' : 'Ban', () => call(`${route}/ban`, banned ? 'DELETE' : 'PUT'))),
    offer('Export', save),
    offer('Merge…', merge, { className: 'danger' }),
    offer('Erase…', erase, { className: 'danger' }),
  ];
}
