// The Target card: one target's metadata, counts, reactors and history.

import { clearOutcome } from './actions.js';
import { go, targetAddress, userLink } from './address.js';
import { call, path, readUnlessDeleted } from './admin.js';
import { dailyBars } from './charts.js';
import { AT, element, empty, facts, find, keyed, number, signed, state, table, text } from './dom.js';
import { draw } from './draw.js';
import { pagedList } from './pages.js';
import { watch } from './refresh.js';
import { countersOf, may, session } from './session.js';
import { targetActions } from './target-actions.js';

const REFRESH_MILLIS = 2000;
const HISTORY_MILLIS = 10_000;
const SPANS = [7, 30, 90, 365];

const card = find('#target');

/** What the card shows: {type, id, route, counter, deleted}, or null. */
let chosen = null;
/** For each of its counters that has a history: {counter, historyDays, figure, show, remove}. */
let histories = [];
let wantedDays = 30;
let refreshMetadata, refreshCounts, refreshHistory, chooseList;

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
    refreshHistory();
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

/** The chart is a canvas, so a table has the same numbers for a keyboard or a screen reader. */
function historyFigure({ counter, historyDays }) {
  const caption = element('figcaption', {});
  const place = element('div', { className: 'bars', role: 'img', ariaLabel: `Bar chart of ${counter} by day` });
  const rows = element('div', { className: 'days', role: 'region', ariaLabel: `${counter} by day`, tabIndex: 0 });
  const numbers = element('details', {}, element('summary', {}, `Table of ${counter}`), rows);
  const bars = dailyBars(place);
  const show = (items) => {
    const total = items.reduce((sum, each) => sum + each.count, 0);
    const day = (each) => each.day;
    draw(caption, element('span', {}, element('b', {}, counter), ` ${signed(total)} in ${inDays(items.length)}`));
    draw(rows, table([...items].reverse(), day, ['Day', day], ['Gain', (each) => signed(each.count), 'right']));
    bars.show(items);
  };
  return { counter, historyDays, figure: element('figure', {}, caption, place, numbers), show, remove: bars.remove };
}

const inDays = (days) => (days === 1 ? '1 day' : `${days} days`);

/** Makes the figures for the chosen target's type, and offers the spans that its counters keep. */
function resetHistory() {
  histories.forEach((each) => each.remove());
  histories = session.counters.filter((each) => each.type === chosen?.type && each.historyDays).map(historyFigure);
  const kept = Math.max(0, ...histories.map((each) => each.historyDays));
  const spans = [...new Set(SPANS.map((days) => Math.min(days, kept)))];
  find('#history').hidden = true;
  find('#history .counters').replaceChildren(...histories.map((each) => each.figure));
  find('#history-days').replaceChildren(...spans.map((days) => new Option(`Last ${inDays(days)}`, days)));
  find('#history-days').value = spans.find((days) => days >= wantedDays) ?? spans.at(-1);
  refreshHistory();
}

function loadHistory() {
  if (!chosen || chosen.deleted) return [];
  const days = find('#history-days').value;
  const load = ({ counter, historyDays }) =>
    readUnlessDeleted(chosen.route + path`/counters/${counter}/history?days=${Math.min(days, historyDays)}`);
  return Promise.all(histories.map(load));
}

function showHistory(replies) {
  const known = replies.length > 0 && replies.every(Boolean);
  find('#history').hidden = !known;
  if (known) replies.forEach(({ items }, index) => histories[index].show(items));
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
  resetHistory();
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
  refreshHistory = watch(card, HISTORY_MILLIS, loadHistory, showHistory);
  find('#history-days').onchange = (event) => {
    wantedDays = Number(event.target.value);
    refreshHistory();
  };
  chooseList = pagedList(card, REFRESH_MILLIS);
}
