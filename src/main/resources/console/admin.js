// Calls the admin routes. The key goes in a header, and stays in this tab.

const STORED_KEY = 'tallygate.adminKey';
const TIMEOUT_MILLIS = 12_000;
const DOWNLOAD_TIMEOUT_MILLIS = 600_000;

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

/** The URL is relative, for a proxy that adds a prefix. */
async function send(route, { method, body, millis }, read) {
  // The browser would resolve the dots, and so call another route.
  if (/\/\.\.?(\/|\?|$)/.test(route)) throw new Problem(400, 'An id cannot be "." or "..".');
  let reply, content;
  try {
    reply = await fetch(`admin/${route}`, {
      method,
      headers: {
        ...(key.get() && { Authorization: `Bearer ${key.get()}` }),
        ...(body && { 'Content-Type': 'application/json' }),
      },
      body: JSON.stringify(body),
      cache: 'no-store',
      signal: AbortSignal.timeout(millis),
    });
    content = await (reply.ok ? read(reply) : reply.json());
  } catch {
    throw new Problem(0, 'The gateway does not answer.');
  }
  if (!reply.ok) throw new Problem(reply.status, content.detail);
  return content;
}

/** Returns the JSON of a route under /admin, or null if it answers with none. */
export function call(route, method = 'GET', body = undefined) {
  return send(route, { method, body, millis: TIMEOUT_MILLIS }, (reply) => (reply.status === 204 ? null : reply.json()));
}

/** Returns null in place of a deleted target's refusal. */
export function readUnlessDeleted(route) {
  return call(route).catch((problem) => {
    if (problem.status !== 410) throw problem;
    return null;
  });
}

/** Saves a route's reply as a file, once all of it has come. A plain link could not send the key. */
export async function download(route, name) {
  const blob = await send(route, { millis: DOWNLOAD_TIMEOUT_MILLIS }, (reply) => reply.blob());
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIMEOUT_MILLIS);
}
