// The like button of the dev command.

import { action } from './actions.js';
import { call, path } from './admin.js';
import { find, number } from './dom.js';
import { watch } from './refresh.js';
import { countersOf, session } from './session.js';

const ID = '42';
const USER = 'you';

/** Returns the target that the button likes, or null if there is no button. */
export function startTrying() {
  const [reaction] = countersOf('reaction');
  if (!session.dev || !reaction) return null;
  const { type, counter } = reaction;
  const [card, button] = ['#try', '#like'].map(find);
  const method = () => (button.ariaPressed === 'true' ? 'DELETE' : 'PUT');
  const show = (target) => {
    button.ariaPressed = String(target.mine?.includes(counter) ?? false);
    find('#like span').textContent = `${counter} · ${number(target.counts[counter])}`;
    find('#try code').textContent = `${method()} ${path`/v1/targets/${type}/${ID}/reactions/${counter}?user=${USER}`}`;
  };
  button.onclick = action(card, () => call(path`try/${type}/${ID}/${counter}?user=${USER}`, method()).then(show));
  card.hidden = false;
  watch(card, 2000, () => call(path`targets/${type}/${ID}?user=${USER}`), show);
  return { type, id: ID };
}
