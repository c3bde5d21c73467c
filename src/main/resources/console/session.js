// What this key may do, and what the gateway declares. Both are set before any card starts.

/** The replies of /admin/key and /admin/types, together. */
export const session = {};

export const may = (right) => session.may.includes(right);
export const countersOf = (kind) => session.counters.filter((each) => each.kind === kind);
