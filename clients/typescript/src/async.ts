export type Timer = ReturnType<typeof setTimeout>;

/** How long calls are gathered before they go out as one request. */
export const LINGER_MS = 10;

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T | Promise<T>): void;
  reject(cause: unknown): void;
}

/** Nobody has to await its promise, so a tap that is refused is not an unhandled rejection. */
export function deferred<T>(): Deferred<T> {
  let settlers!: Omit<Deferred<T>, "promise">;
  const promise = new Promise<T>((resolve, reject) => {
    settlers = { resolve, reject };
  });
  promise.catch(() => {});
  return { promise, ...settlers };
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Calls the app's code. What that throws is reported as uncaught, and does not interrupt the client. */
export function callApp(callback: () => void): void {
  try {
    callback();
  } catch (error) {
    setTimeout(() => {
      throw error;
    });
  }
}
