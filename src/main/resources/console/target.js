// The Target card: one target's metadata, counts and reactors.

import { clearOutcome } from './actions.js';
import { go, targetAddress, userLink } from './address.js';
import { call, path, readUnlessDeleted } from './admin.js';
import { AT, element, empty, facts, find, keyed, number, state, table, text } from './dom.js';
import { draw } from './draw.js';
import { pagedList } from './pages.js';
import { watch } from './refresh.js';
import { countersOf, may, session } from './session.js';
import { targetActions } from './target-actions.js';

const REFRESH_MILLIS = 2000;

const card = find('#target');

/** What the card shows: {type, id, route, counter, deleted}, or null. */
let chosen = null;
let refreshMetadata, refreshCounts, chooseList;

const reactionsOf = (type) => countersOf('reaction').filter((each) => each.type === type).map((each) => each.counter);

async function loadMetadata() {
  if (!chosen) return null;
  const [metadata, split] = await Promise.all([call(`${chosen.route}/metadata`), call(`${chosen.route}/shards`)]);
  return { ...metadata, ...split };
}

function showMetadata(metadata) {
  draw(find('#target .about'), metadata ? about(metadata) : []);
  draw(find('#target .actions'), metadata && may('moderate') ? targetActions(card, chosen, metadata) : []);
  if (metadata && chosen.deleted !== (metadata.state === 'deleted')) {
    chosen.deleted = !chosen.deleted;
    listReactors(chosen.counter);
  }
}

function about({ state: word, owner, tags, shards }) {
  const tagList = tags.map((tag) => element('span', { className: 'place' }, text(tag)));
  return [
    element('h3', {}, `${chosen.type} `, text(chosen.id)),
    facts(
      ['State', state(word)],
      ['Owner', owner ? userLink(owner) : 'none'],
      ['Shards', number(shards)],
      ...(tags.length ? [['Tags', tagList]] : []),
    ),
  ];
}

function showCounts(target) {
  const hint = chosen ? [] : empty('Name a target to see its counts, and who reacted.');
  draw(find('#counts'), target ? counts(target) : hint);
}

function counts(target) {
  const tile = ([counter, count]) => {
    const properties = {
      className: 'count',
      disabled: !reactionsOf(target.type).includes(counter),
      ariaPressed: String(counter === chosen.counter),
      onclick: () => listReactors(counter),
    };
    return keyed(counter, element('button', properties, element('b', {}, number(count)), counter));
  };
  const tiles = Object.entries(target.counts).map(tile);
  const doubt = element('p', { className: 'note' }, 'A store is away, so these may be stale.');
  return target.degraded ? [...tiles, doubt] : tiles;
}

function listReactors(counter) {
  chosen.counter = counter;
  const render = (items) =>
    items.length
      ? table(items, (each) => each.user, ['User', (each) => userLink(each.user)], AT)
      : empty(`No ${counter} is stored.`);
  chooseList(counter && !chosen.deleted ? { route: chosen.route + path`/reactions/${counter}`, render } : null);
  refreshCounts();
}

/** Takes {type, id}, or null for none. The target that is shown already keeps its page. */
export function showTarget(target) {
  if (target) find('#target-type').value = target.type;
  find('#target-id').value = target?.id ?? '';
  const route = target ? path`targets/${target.type}/${target.id}` : undefined;
  if (route === chosen?.route) return;
  chosen = target && { ...target, route, deleted: false };
  find('#target .problem').textContent = '';
  clearOutcome(card);
  showMetadata(null);
  showCounts(null);
  refreshMetadata();
  if (chosen) {
    listReactors(reactionsOf(chosen.type)[0]);
  } else {
    chooseList(null);
    refreshCounts();
  }
}

export function startTarget() {
  const types = new Set(session.counters.map((each) => each.type));
  find('#target-type').append(...[...types].map((type) => new Option(type)));
  find('#target form').onsubmit = (event) => {
    event.preventDefault();
    go(targetAddress(find('#target-type').value, find('#target-id').value));
  };
  // These are read apart, because Redis may still know the counts while PostgreSQL is down.
  const loadCounts = () => (chosen && !chosen.deleted ? readUnlessDeleted(chosen.route) : null);
  refreshMetadata = watch(card, REFRESH_MILLIS, loadMetadata, showMetadata);
  refreshCounts = watch(card, REFRESH_MILLIS, loadCounts, showCounts);
  chooseList = pagedList(card, REFRESH_MILLIS);
}
