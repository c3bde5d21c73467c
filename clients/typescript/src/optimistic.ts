import type { Change, Counts } from "./model.js";

/** For each type, the sets of reactions that exclude each other, such as like and dislike. */
export type Groups = Readonly<Record<string, readonly (readonly string[])[]>>;

export interface Snapshot {
  counts: Counts;
  mine: readonly string[];
}

/** The counters that a change may affect. That of comments is not known by name. */
export function countersOf(change: Change, groups: Groups): readonly string[] {
  if (change.op === "comment") return [];
  return groups[change.type]?.find((group) => group.includes(change.counter)) ?? [change.counter];
}

/** Predicts what the gateway will make of a change. */
export function predict(before: Snapshot, change: Change, groups: Groups): Snapshot {
  if (change.op === "comment") return before;
  const counts = { ...before.counts };
  const add = (counter: string, delta: number) => {
    counts[counter] = (counts[counter] ?? 0) + delta;
  };
  if (change.op === "add") {
    add(change.counter, change.delta);
    return { counts, mine: before.mine };
  }
  const group = countersOf(change, groups);
  const mine = before.mine.filter((held) => !group.includes(held));
  for (const held of before.mine) if (group.includes(held)) add(held, -1);
  if (change.op === "react") {
    add(change.counter, 1);
    mine.push(change.counter);
  }
  return { counts, mine };
}
