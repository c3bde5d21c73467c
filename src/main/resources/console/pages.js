// A list that is read a page at a time, and stays on its page when it is refreshed.

import { readUnlessDeleted } from './admin.js';
import { button, element } from './dom.js';
import { draw, isAimedAt } from './draw.js';
import { watch } from './refresh.js';

const PAGE_SIZE = 10;

/**
 * Returns a function that chooses the list: {route, render: items => content}, or null for none.
 * Choosing the same route again keeps the page.
 */
export function pagedList(card, millis) {
  const body = card.querySelector('.body');
  const bar = element('div', { className: 'pager' });
  body.before(bar);
  let list = null;
  /** The cursors of the pages after the first, up to the one that is wanted. */
  let trail = [];

  const load = () => list && readUnlessDeleted(`${list.route}?limit=${PAGE_SIZE}&cursor=${trail.at(-1) ?? ''}`);
  const refresh = watch(card, millis, load, (page, prompted) => {
    if (prompted || !isAimedAt(body)) show(page);
  });

  function show(page) {
    draw(body, page ? list.render(page.items) : []);
    draw(bar, page?.next || (page && trail.length) ? buttons(page) : []);
  }

  /** A button that leads nowhere is not `disabled`, so that it keeps the focus. */
  function buttons({ next }) {
    const turn = (label, to) => button(label, to ? () => turnTo(to) : null, { ariaDisabled: String(!to) });
    return [
      turn('Previous', trail.length && trail.slice(0, -1)),
      element('span', { role: 'status' }, `Page ${trail.length + 1}`),
      turn('Next', next && [...trail, next]),
    ];
  }

  function turnTo(cursors) {
    trail = cursors;
    refresh();
  }

  return (chosen) => {
    if (chosen?.route === list?.route) return;
    list = chosen;
    show(null);
    turnTo([]);
  };
}
