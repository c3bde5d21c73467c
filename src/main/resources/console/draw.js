// Brings the page up to date by changing only what differs, so that focus, selection, scrolling
// and a half-made click all outlast a refresh.

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? ''}`;

/** If what had the focus is gone, the place takes it, and Tab goes on from there. */
export function draw(place, content) {
  const hadFocus = place.contains(document.activeElement);
  updateChildren(place, [content].flat());
  if (hadFocus && !place.contains(document.activeElement)) {
    place.tabIndex = -1;
    place.focus({ preventScroll: true });
  }
}

function updateChildren(parent, wanted) {
  const spare = [...parent.childNodes];
  const children = wanted.map((fresh) => {
    const index = spare.findIndex((old) => identity(old) === identity(fresh));
    return index < 0 ? fresh : update(spare.splice(index, 1)[0], fresh);
  });
  spare.forEach((old) => old.remove());
  children.forEach((child, index) => {
    const there = () => parent.childNodes[index] ?? null;
    // An element that moves loses the focus, so the others move around that one.
    while (child.contains(document.activeElement) && there() !== child) parent.append(there());
    if (there() !== child) parent.insertBefore(child, there());
  });
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  // Whether a <details> is open is the reader's choice.
  const names = [...old.getAttributeNames(), ...fresh.getAttributeNames()].filter((name) => name !== 'open');
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
  old.onclick = fresh.onclick;
  updateChildren(old, [...fresh.childNodes]);
  return old;
}

/** Whether the reader is aiming at a row, with the pointer or the keyboard. */
export const isAimedAt = (place) => place.querySelector('table:hover, table:focus-within') !== null;

/**
 * Returns a function that takes each new ranking. While the reader aims at a row, it keeps the
 * rows that are shown, with their new figures, or with `gone: true` for one that has dropped out.
 */
export function steadyOrder(place, keyOf) {
  let shown = [];
  return (items) => {
    const latest = (old) => items.find((item) => keyOf(item) === keyOf(old)) ?? { ...old, gone: true };
    shown = isAimedAt(place) ? shown.map(latest) : items;
    return shown;
  };
}
