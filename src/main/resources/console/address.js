// The addresses of targets and users, which are in the URL's fragment, and links to them.

import { path } from './admin.js';
import { element, keyed, text } from './dom.js';
import { may } from './session.js';

export const targetAddress = (type, id) => path`#/targets/${type}/${id}`;
export const userAddress = (user) => path`#/users/${user}`;

/** An address that was typed may have a % that stands for itself. */
function decode(part) {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** Passes {target: {type, id}}, {user} or {}, now and whenever the address changes. */
export function onAddress(show) {
  const read = () => {
    const [, type, id] = location.hash.match(/^#\/targets\/([^/]+)\/(.+)/) ?? [];
    const [, user] = location.hash.match(/^#\/users\/(.+)/) ?? [];
    show({ target: id && { type: decode(type), id: decode(id) }, user: user && decode(user) });
  };
  addEventListener('hashchange', read);
  read();
}

/** Shows the address again if it is the present one. */
export function go(address) {
  if (address === location.hash) dispatchEvent(new Event('hashchange'));
  else location.hash = address;
}

function link(href, label) {
  const onclick = () => void (href === location.hash && go(href));
  return keyed(href, element('a', { href, onclick }, text(label)));
}

export const targetLink = (type, id) => link(targetAddress(type, id), id);
export const userLink = (user) => (user && may('moderate') ? link(userAddress(user), user) : text(user));
