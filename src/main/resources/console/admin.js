// Calls the admin routes. The key goes in a header, and stays in this tab.

const STORED_KEY = 'tallygate.adminKey';
const TIMEOUT_MILLIS = 12_000;

export const key = {
  get: () => sessionStorage.getItem(STORED_KEY),
  set: (value) => sessionStorage.setItem(STORED_KEY, value),
  forget: () => sessionStorage.removeItem(STORED_KEY),
};

/** A reply other than 2xx, or none, which has the status 0. */
class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** A template tag that percent-encodes each value. */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/** Returns the JSON of a route under /admin. The URL is relative, for a proxy that adds a prefix. */
export async function call(route, method = 'GET') {
  let reply, body;
  try {
    reply = await fetch(`admin/${route}`, {
      method,
      headers: key.get() ? { Authorization: `Bearer ${key.get()}` } : {},
      cache: 'no-store',
      signal: AbortSignal.timeout(TIMEOUT_MILLIS),
    });
    body = await reply.json();
  } catch {
    throw new Problem(0, 'The gateway does not answer.');
  }
  if (!reply.ok) throw new Problem(reply.status, body.detail);
  return body;
}

/** Runs a step for ever, never two at once, and rests while the tab is out of sight. */
export async function every(millis, step) {
  for (;;) {
    if (!document.hidden) await step();
    await new Promise((wake) => setTimeout(wake, millis));
  }
}
