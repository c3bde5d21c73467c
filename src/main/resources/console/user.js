// The User card: whether a user is banned, and their reactions and comments.

import { clearOutcome } from './actions.js';
import { go, targetLink, userAddress } from './address.js';
import { call, path } from './admin.js';
import { AT, element, empty, facts, find, state, table, text } from './dom.js';
import { draw } from './draw.js';
import { pagedList } from './pages.js';
import { watch } from './refresh.js';
import { countersOf, may, session } from './session.js';
import { userActions } from './user-actions.js';

const REFRESH_MILLIS = 3000;

const card = find('#user');
const menu = find('#user-list');

let user = null;
let listed, refreshBan, chooseList;

function showBan(ban) {
  const hint = user ? [] : empty('Name a user to see their reactions and comments.');
  draw(find('#user .about'), ban ? about(ban) : hint);
  draw(find('#user .actions'), ban ? userActions(card, user, ban) : []);
  menu.hidden = !ban || !listed.length;
}

function about({ banned }) {
  const hasTarget = session.counters.some((each) => each.type === session.userType);
  return [
    element('h3', {}, text(user)),
    facts(
      ['Writes', state(banned ? 'banned' : 'allowed')],
      ...(hasTarget ? [['As a target', targetLink(session.userType, user)]] : []),
    ),
  ];
}

function reactions({ type, counter }) {
  const render = (items) =>
    items.length
      ? table(items, (each) => each.id, ['Target', (each) => targetLink(type, each.id)], AT)
      : empty(`No ${counter} is stored.`);
  return { route: path`users/${user}/reactions/${type}/${counter}`, render };
}

function comments({ type }) {
  const comment = (each) => [
    each.parent ? 'A reply on ' : 'On ',
    targetLink(type, each.target),
    element('p', {}, text(each.text)),
  ];
  const render = (items) =>
    items.length
      ? table(items, (each) => each.id, ['Comment', comment], AT)
      : empty('No comment is stored.');
  return { route: path`users/${user}/comments/${type}`, render };
}

function showList() {
  const counter = user && listed[menu.selectedIndex];
  chooseList(counter ? (counter.kind === 'comments' ? comments : reactions)(counter) : null);
}

/** Takes a user's id, or null for none. The user who is shown already keeps their page. */
export function showUser(id) {
  find('#user-id').value = id ?? '';
  if (id === user || !may('moderate')) return;
  user = id;
  find('#user .problem').textContent = '';
  clearOutcome(card);
  showBan(null);
  refreshBan();
  showList();
}

export function startUser() {
  if (!may('moderate')) {
    find('#user form').hidden = true;
    draw(find('#user .about'), empty('Only a key that may moderate sees users.'));
    return;
  }
  listed = [...countersOf('reaction'), ...countersOf('comments')];
  const label = ({ type, counter, kind }) =>
    kind === 'comments' ? `Comments: ${type}` : `Reactions: ${type}.${counter}`;
  menu.append(...listed.map((each) => new Option(label(each))));
  menu.onchange = showList;
  find('#user form').onsubmit = (event) => {
    event.preventDefault();
    go(userAddress(find('#user-id').value));
  };
  refreshBan = watch(card, REFRESH_MILLIS, () => user && call(path`users/${user}/ban`), showBan);
  chooseList = pagedList(card, REFRESH_MILLIS);
}
