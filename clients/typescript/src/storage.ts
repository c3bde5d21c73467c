/** Where the queue outlives the app. React Native's `AsyncStorage` has this shape. */
export interface QueueStorage {
  getItem(key: string): string | null | Promise<string | null>;
  setItem(key: string, value: string): void | Promise<void>;
}

/**
 * Keeps the queue in `localStorage`, which all of a site's tabs may share. It is looked up only when it
 * is used, so a browser that blocks it causes a `storage` error and does not break the page.
 */
export function browserStorage(): QueueStorage {
  return {
    getItem: (key) => localStorage.getItem(key),
    setItem: (key, value) => localStorage.setItem(key, value),
  };
}

/** Keeps the queue only as long as the process runs. */
export function memoryStorage(): QueueStorage {
  const items = new Map<string, string>();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, value),
  };
}
