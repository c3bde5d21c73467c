// Reads the gateway again and again, and at once after a change.

const READING_MILLIS = 8000;

const watches = [];
const failedAt = new WeakMap();

/** Runs a step for ever, never two at once, and rests while the tab is out of sight. */
export async function every(millis, step) {
  for (;;) {
    if (!document.hidden) await step();
    await sleep(millis);
  }
}

export const sleep = (millis) => new Promise((wake) => setTimeout(wake, millis));

/** Shows a read's failure. With none, it wipes the last one if there has been time to read that. */
export function report(notice, failure) {
  if (failure) {
    failedAt.set(notice, performance.now());
    if (notice.textContent !== failure.message) notice.textContent = failure.message;
  } else if (performance.now() - failedAt.get(notice) > READING_MILLIS) {
    notice.textContent = '';
  }
}

/**
 * Keeps passing what `load` returns to `show`, whose second argument is false on a routine turn.
 * Returns a function that starts a turn now, and drops the reply to any earlier one.
 */
export function watch(card, millis, load, show) {
  const notice = card.querySelector('.problem');
  let latest, timer;
  async function turn(prompted) {
    const mine = (latest = Symbol());
    clearTimeout(timer);
    try {
      if (document.hidden && !prompted) return;
      const data = await load();
      if (mine !== latest) return;
      show(data, prompted);
      report(notice, null);
    } catch (failure) {
      if (mine === latest) report(notice, failure);
    } finally {
      if (mine === latest) timer = setTimeout(turn, millis, false);
    }
  }
  const refresh = () => turn(true);
  watches.push(refresh);
  timer = setTimeout(refresh);
  return refresh;
}

export function refreshAll() {
  watches.forEach((refresh) => refresh());
}
