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
export const signed = (value) => value.toLocaleString('en', { signDisplay: 'exceptZero' });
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

/** `draw` takes two elements with the same key for the same thing. */
export function keyed(key, made) {
  made.dataset.key = key;
  return made;
}

export const button = (label, onclick, more) => keyed(label, element('button', { onclick, ...more }, label));

/** Each column is [heading, item => content], with 'right' as a third for a number. */
export function table(items, keyOf, ...columns) {
  const cell = (tag, column, content) => element(tag, { className: column[2] ?? '' }, ...[content].flat());
  const row = (tag, content) => element('tr', {}, ...columns.map((column) => cell(tag, column, content(column))));
  return element(
    'table',
    { className: 'data' },
    row('th', ([heading]) => heading),
    ...items.map((item) => keyed(keyOf(item), row('td', ([, content]) => content(item)))),
  );
}

/** The last column of a list of reactions or comments. */
export const AT = ['At', (each) => time(each.at), 'right'];

/** Each fact is [name, content]. */
export function facts(...pairs) {
  const fact = ([name, content]) => element('div', {}, element('dt', {}, name), element('dd', {}, ...[content].flat()));
  return element('dl', { className: 'facts' }, ...pairs.map(fact));
}
