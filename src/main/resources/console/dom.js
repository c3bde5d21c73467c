// Builds elements. A string always becomes a text node, and never markup.

export const find = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** A user's text, kept from turning the direction of what stands around it. */
export const text = (value) => element('bdi', {}, value ?? '');
export const number = (value) => value.toLocaleString('en');
export const empty = (words) => element('p', { className: 'empty' }, words);

export function state(word) {
  const made = element('span', { className: 'state' }, word);
  made.dataset.state = word;
  return made;
}

/** The local time, with the date unless that is today. */
export function time(instant) {
  const date = new Date(instant);
  const today = date.toDateString() === new Date().toDateString();
  const style = { dateStyle: today ? undefined : 'medium', timeStyle: 'medium', hourCycle: 'h23' };
  return element('time', { title: instant }, date.toLocaleString('en', style));
}

/** Each column is [heading, item => content], with 'right' as a third for a number. */
export function table(items, ...columns) {
  const cell = (tag, column, content) => element(tag, { className: column[2] ?? '' }, ...[content].flat());
  const row = (tag, content) => element('tr', {}, ...columns.map((column) => cell(tag, column, content(column))));
  return element(
    'table',
    { className: 'data' },
    row('th', ([heading]) => heading),
    ...items.map((item) => row('td', ([, content]) => content(item))),
  );
}

const shown = new WeakMap();

/**
 * Draws only data that has changed, which spares the reader's selection and focus. It skips a turn
 * while a button there is pressed, because a button that is replaced never gets its click.
 */
export function draw(place, data, render) {
  const json = JSON.stringify(data);
  if (shown.get(place) !== json && !place.querySelector('button:active')) {
    shown.set(place, json);
    place.replaceChildren(...[render(data)].flat());
  }
}

/** Wraps work so that its failure shows in the card, until it next succeeds. */
export function reporting(card, work) {
  const problem = find(`${card} .problem`);
  return async (...values) => {
    try {
      await work(...values);
      problem.textContent = '';
    } catch (failure) {
      problem.textContent = failure.message;
    }
  };
}

/** Shows a list a page at a time. `cursor` is '' on the first page. */
export function pager(page, cursor, go) {
  const button = (label, to) => element('button', { className: 'more', onclick: () => go(to) }, label);
  return [...(cursor ? [button('First page', ''), ' '] : []), ...(page.next ? [button('Next page', page.next)] : [])];
}
