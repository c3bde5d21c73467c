// Asks for the key if the gateway wants one, and then starts every card.

import { call, every, key } from './admin.js';
import { backlogChart, trafficCharts } from './charts.js';
import { find } from './dom.js';
import { showHottest, startTargets } from './targets.js';
import { showLetterCount, startMaintenance } from './maintenance.js';

const STORES = { redis: 'Redis', postgres: 'PostgreSQL' };
const RETRY_MILLIS = 2000;

function showStores(status) {
  for (const [store, name] of Object.entries(STORES)) {
    const pill = find(`#${store}`);
    pill.dataset.state = status?.[store] ?? 'unknown';
    pill.textContent = `${name} ${pill.dataset.state}`;
    pill.title = status?.[`${store}Cause`] ?? '';
  }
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
      find('#trouble').textContent = '';
      showStores(status);
      backlog(status.backlog);
      showHottest(status);
      showLetterCount(status.deadLetters);
    } catch (problem) {
      if (problem.status === 401) signOut();
      find('#trouble').textContent = problem.message;
      showStores(null);
      backlog(null);
    }
  });
}

function start(declared) {
  find('#sign-in').hidden = true;
  find('main').hidden = find('#stores').hidden = false;
  find('#sign-out').hidden = !key.get();
  showStores(null);
  watchStatus();
  const traffic = trafficCharts();
  every(1000, async () => traffic(await call('traffic').catch(() => null)));
  startTargets(declared);
  startMaintenance();
}

function askForKey() {
  find('#sign-in .problem').textContent = key.get() ? 'That is not an admin key.' : '';
  key.forget();
  find('#sign-in').hidden = false;
  find('#sign-in button').disabled = false;
  find('#key').focus();
}

function open() {
  find('#trouble').textContent = '';
  call('types').then(start, (problem) => {
    if (problem.status === 401 || problem.status === 403) {
      askForKey();
    } else {
      find('#trouble').textContent = problem.message;
      setTimeout(open, RETRY_MILLIS);
    }
  });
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
