// What a moderator can do to a target.

import { action, ask } from './actions.js';
import { call } from './admin.js';
import { button, element, text } from './dom.js';
import { follow } from './jobs.js';
import { session } from './session.js';

const MAX_SHARDS = 64;
const STATES = { open: 'Open', locked: 'Locked', hidden: 'Hidden' };

/** Returns the buttons. Each acts on this target, whatever the card shows by the time it is agreed. */
export function targetActions(card, { type, id, route }, metadata) {
  const name = () => [`${type} `, text(id)];
  const patch = (fields) => call(`${route}/metadata`, 'PATCH', fields);
  const offer = (label, work, more) => button(label, action(card, work), more);

  async function changeOwner() {
    const answer = await ask({
      title: ['Change the owner of ', ...name()],
      words: 'Leave the field empty for no owner.',
      field: { label: 'Owner', value: metadata.owner ?? '' },
      verb: 'Save',
    });
    if (answer) await patch({ owner: answer.value || null });
  }

  async function split() {
    const answer = await ask({
      title: ['Split ', ...name()],
      words: 'More shards take more writes, if Redis has several nodes. 1 returns it to automatic splitting.',
      field: { label: 'Shards', type: 'number', min: 1, max: MAX_SHARDS, value: metadata.shards, required: true },
      verb: 'Split',
    });
    if (answer) await call(`${route}/shards`, 'PUT', { shards: Number(answer.value) });
  }

  async function merge() {
    const answer = await ask({
      title: ['Merge ', ...name(), ' into another?'],
      words: 'Its reactions, tallies and comments move there, and it is deleted.',
      field: { label: `Id of the ${type} that stays`, required: true },
      verb: 'Merge',
      final: true,
    });
    if (!answer) return;
    const job = await call(`${route}/merge`, 'POST', { into: answer.value });
    follow(card, ['Merging ', ...name(), ' into ', text(answer.value)], job);
  }

  async function remove() {
    const answer = await ask({
      title: ['Delete ', ...name(), '?'],
      words: 'Its counts, reactions and comments are removed.',
      verb: 'Delete',
      final: true,
    });
    const job = answer && (await call(route, 'DELETE'));
    if (job) follow(card, ['Deleting ', ...name()], job);
  }

  if (metadata.state === 'deleted') return [offer('Reopen the id', () => patch({ state: 'open' }))];
  const states = Object.entries(STATES).map(([state, label]) =>
    offer(label, () => patch({ state }), { ariaPressed: String(state === metadata.state) }),
  );
  return [
    element('div', { className: 'choice', role: 'group', ariaLabel: 'State' }, ...states),
    ...(type === session.userType ? [] : [offer('Owner…', changeOwner)]),
    offer('Split…', split),
    offer('Merge…', merge, { className: 'danger' }),
    offer('Delete…', remove, { className: 'danger' }),
  ];
}
