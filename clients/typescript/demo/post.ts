import type { Comment, Target, TargetState } from "../src/index.js";
import { find, instantiate } from "./dom.js";

/** Returns a post's card, which keeps itself up to date. */
export function createPost(target: Target, title: string, user: string): HTMLElement {
  const card = instantiate("#post");
  card.id = target.id;
  find(card, "h2").textContent = title;
  bindLikeButton(target, find(card, ".like"));
  bindComments(target, card, user);
  return card;
}

function bindLikeButton(target: Target, button: HTMLElement): void {
  button.addEventListener("click", () => target.toggle("like"));
  target.subscribe(
    ({ counts, mine }) => {
      button.ariaPressed = String(mine.includes("like"));
      find(button, ".count").textContent = String(counts.like ?? 0);
    },
    { live: true },
  );
}

function bindComments(target: Target, card: HTMLElement, user: string): void {
  const field = find<HTMLInputElement>(card, "input");
  let posted: Comment[] = [];
  let listedCount = 0;

  const draw = ({ counts, pendingComments }: TargetState) => {
    find(card, ".comments .count").textContent = String((counts.comment ?? 0) + pendingComments.length);
    find(card, "ul").replaceChildren(
      ...pendingComments.map(({ text }) => createComment(user, text, true)).reverse(),
      ...posted.map((comment) => createComment(comment.user, comment.text, false)),
    );
  };

  // The count is live, so a change in it tells when to list the comments again.
  const listIfChanged = async ({ counts }: TargetState) => {
    const count = counts.comment ?? listedCount;
    if (count === listedCount) return;
    listedCount = count;
    try {
      const { items } = await target.comments({ limit: 5 });
      if (count === listedCount) posted = items;
      draw(target.state);
    } catch {
      listedCount = -1;
    }
  };

  target.subscribe(draw);
  target.subscribe(listIfChanged);
  find(card, "form").addEventListener("submit", (event) => {
    event.preventDefault();
    void target.comment(field.value);
    field.value = "";
  });
}

function createComment(user: string | null, text: string | null, pending: boolean): HTMLElement {
  const item = instantiate("#comment");
  find(item, "b").textContent = user;
  find(item, "span").textContent = text;
  find(item, "i").hidden = !pending;
  return item;
}
