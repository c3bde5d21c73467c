// Runs what a button does, and tells how it went in the card's .outcome, which no refresh touches.

import { button, element, find } from './dom.js';
import { refreshAll } from './refresh.js';

const busy = new WeakSet();

/** Returns a click handler. A busy button is not disabled, because that would take its focus. */
export function action(card, work) {
  return async ({ currentTarget: pressed }) => {
    if (busy.has(pressed)) return;
    busy.add(pressed);
    clearOutcome(card);
    try {
      await work();
    } catch (failure) {
      showFailure(card, failure);
    }
    busy.delete(pressed);
    refreshAll();
  };
}

/** Leaves the lines of work that is still going on. */
export function clearOutcome(card) {
  card.querySelectorAll('.outcome > :not(.ongoing)').forEach((line) => line.remove());
}

/** Adds a line, which stays until the card's next action or subject. */
export function tell(card, properties, ...content) {
  return card.querySelector('.outcome').appendChild(element('div', properties, ...content));
}

function showFailure(card, failure) {
  const dismiss = button('Dismiss', () => {
    line.remove();
    card.querySelector('h2').focus();
  });
  const line = tell(card, { className: 'failure' }, element('p', { role: 'alert' }, failure.message), dismiss);
  line.scrollIntoView({ block: 'nearest' });
}

/**
 * Asks in the dialog. Resolves to {value} if the reader agrees, and otherwise to null.
 * `field` has the label and the properties of an input. With none, Cancel has the focus.
 */
export function ask({ title, words, verb, field, final }) {
  const dialog = find('dialog');
  const { label, ...properties } = field ?? {};
  const input = element('input', { autocomplete: 'off', autocapitalize: 'off', spellcheck: false, ...properties });
  const form = element(
    'form',
    { method: 'dialog' },
    element('h2', { id: 'question' }, ...title),
    element('p', { id: 'consequence' }, words, final ? element('b', {}, ' This cannot be undone.') : ''),
    field ? element('label', {}, label, input) : '',
    element(
      'div',
      { className: 'row' },
      button('Cancel', () => dialog.close(), { type: 'button' }),
      button(verb, null, { className: final ? 'primary danger' : 'primary', value: 'agreed' }),
    ),
  );
  dialog.replaceChildren(form);
  dialog.returnValue = '';
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => resolve(dialog.returnValue ? { value: input.value } : null), { once: true });
  });
}
