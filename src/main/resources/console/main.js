// Asks for the key if the gateway wants one, and then starts every card.

import { onAddress } from './address.js';
import { call, key } from './admin.js';
import { backlogChart, trafficCharts } from './charts.js';
import { find } from './dom.js';
import { startJobs } from './jobs.js';
import { showLetterCount, startLetters } from './letters.js';
import { showHottest, startTrending } from './rankings.js';
import { every, report } from './refresh.js';
import { may, session } from './session.js';
import { startSummaries } from './summaries.js';
import { showTarget, startTarget } from './target.js';
import { startTrying } from './trying.js';
import { showUser, startUser } from './user.js';

const STORES = { redis: 'Redis', postgres: 'PostgreSQL', replica: 'Replica' };
const RETRY_MILLIS = 2000;

function showStores(status) {
  for (const [store, name] of Object.entries(STORES)) {
    const pill = find(`#${store}`);
    pill.dataset.state = status?.[store] ?? 'unknown';
    pill.textContent = `${name} ${pill.dataset.state}`;
    pill.title = status?.[`${store}Cause`] ?? '';
  }
  find('#replica').hidden = (status?.replica ?? 'off') === 'off';
  find('#workers').hidden = !status?.workersDown;
  find('#workers').title = status?.workersDown?.join(', ') ?? '';
}

function signOut() {
  key.forget();
  location.reload();
}

function watchStatus() {
  const backlog = backlogChart();
  every(1000, async () => {
    try {
      const status = await call('status');
      report(find('#trouble'), null);
      showStores(status);
      backlog(status.backlog);
      showHottest(status);
      showLetterCount(status.deadLetters);
    } catch (problem) {
      if (problem.status === 401) signOut();
      report(find('#trouble'), problem);
      showStores(null);
      backlog(null);
    }
  });
}

/** Brings a card into view, and the keyboard to it unless it is there already. */
function reveal(card) {
  if (!card.contains(document.activeElement)) card.querySelector('h2').focus({ preventScroll: true });
  const { top } = card.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) card.scrollIntoView();
}

/** An address names one card's subject. The other card keeps its own, and the reader's place in it. */
function followAddress(firstTarget) {
  onAddress(({ target, user }) => {
    find('dialog').close();
    if (target) {
      showTarget(target);
      reveal(find('#target'));
    } else if (user) {
      showUser(user);
      reveal(find('#user'));
    } else {
      showTarget(firstTarget);
      showUser(null);
    }
  });
}

function start() {
  find('#sign-in').hidden = true;
  find('main').hidden = find('#stores').hidden = false;
  find('#sign-out').hidden = !key.get();
  showStores(null);
  watchStatus();
  const traffic = trafficCharts();
  every(1000, async () => traffic(await call('traffic').catch(() => null)));
  startTarget();
  startUser();
  startTrending();
  startJobs();
  startLetters();
  startSummaries();
  followAddress(startTrying());
}

function askForKey(reason) {
  find('#sign-in .problem').textContent = reason;
  key.forget();
  find('#sign-in').hidden = false;
  find('#sign-in button').disabled = false;
  find('#key').focus();
}

async function open() {
  try {
    Object.assign(session, await call('key'));
    if (may('monitor')) Object.assign(session, await call('types'));
  } catch (problem) {
    const refused = problem.status === 401 || problem.status === 403;
    find('#trouble').textContent = refused ? '' : problem.message;
    if (refused) askForKey(key.get() ? 'That is not an admin key.' : '');
    else setTimeout(open, RETRY_MILLIS);
    return;
  }
  find('#trouble').textContent = '';
  if (may('monitor')) start();
  else askForKey(`The console needs a key that may monitor. This one may only ${session.may.join(' and ')}.`);
}

find('#sign-in').onsubmit = (event) => {
  event.preventDefault();
  // A header cannot carry every character that may be pasted, and no key has those.
  key.set(find('#key').value.trim().replace(/[^!-~]/g, '?'));
  find('#key').value = '';
  find('#sign-in button').disabled = true;
  open();
};
find('#sign-out').onclick = signOut;
open();
