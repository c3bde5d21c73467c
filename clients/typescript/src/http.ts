import { deferred, sleep, type Timer } from "./async.js";
import { retryDelay } from "./backoff.js";
import type { ServerClock } from "./clock.js";
import { errorOf, type Problem, TallygateError, wrap } from "./errors.js";
import type { User } from "./model.js";
import { TokenCache } from "./tokens.js";

const TIMEOUT_MS = 15_000;
/** The gateway sends a comment after 15 s of silence, so a longer silence means a dead connection. */
const STREAM_TIMEOUT_MS = 40_000;
const MAX_ATTEMPTS = 3;
const MAX_AWAITED_RETRY_AFTER_SECONDS = 5;

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

export interface Request {
  method?: "POST" | "PATCH" | "DELETE";
  /** The segments after `/v1`, not yet encoded. */
  path: string[];
  query?: Record<string, string | number | string[] | null | undefined>;
  headers?: Record<string, string>;
  body?: unknown;
}

/** Calls the gateway as one user. Every failure becomes a `TallygateError`. */
export class Http {
  private readonly tokens: TokenCache | undefined;
  private readonly inFlight = new Set<AbortController>();
  private closed = false;

  constructor(
    private readonly url: string,
    private readonly user: User | undefined,
    private readonly clock: ServerClock,
    private readonly fetch: Fetch,
  ) {
    this.tokens = user?.getToken && new TokenCache(user, user.getToken);
  }

  /** Makes one attempt. */
  send<T>(request: Request): Promise<T> {
    return this.exchange(request, new AbortController(), async (response) =>
      response.status === 204 ? undefined : response.json(),
    );
  }

  /** For a call that someone is waiting for, and that is safe to repeat. */
  async sendWithRetries<T>(request: Request): Promise<T> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.send(request);
      } catch (cause) {
        const { retryable, status, retryAfterSeconds } = cause as TallygateError;
        const worthRetrying =
          retryable && status !== 401 && retryAfterSeconds <= MAX_AWAITED_RETRY_AFTER_SECONDS;
        if (!worthRetrying || attempt === MAX_ATTEMPTS) throw cause;
        await sleep(retryDelay(attempt - 1, retryAfterSeconds));
      }
    }
  }

  /** Passes on the data of each server-sent event, until the stream ends or is aborted. */
  stream<T>(request: Request, abort: AbortController, onEvent: (data: T) => void): Promise<void> {
    const headers = { Accept: "text/event-stream" };
    return this.exchange({ ...request, headers }, abort, async (response, setDeadline) => {
      const reader = (response.body as ReadableStream<Uint8Array>).getReader();
      const decoder = new TextDecoder();
      let unfinished = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        setDeadline(STREAM_TIMEOUT_MS);
        const lines = (unfinished + decoder.decode(chunk.value, { stream: true })).split("\n");
        unfinished = lines.pop() ?? "";
        // The gateway puts an event's data on one line.
        for (const line of lines) if (line.startsWith("data:")) onEvent(JSON.parse(line.slice(5)));
      }
    });
  }

  close(): void {
    this.closed = true;
    for (const request of this.inFlight) request.abort();
  }

  private async exchange<T>(
    request: Request,
    abort: AbortController,
    read: (response: Response, setDeadline: (ms: number) => void) => Promise<T>,
  ): Promise<T> {
    let deadline: Timer | undefined;
    const setDeadline = (ms: number) => {
      clearTimeout(deadline);
      deadline = setTimeout(() => abort.abort(), ms);
    };
    try {
      if (this.closed) throw closedError();
      this.inFlight.add(abort);
      setDeadline(TIMEOUT_MS);
      const response = await this.fetchAsUser(request, abort.signal);
      if (!response.ok) throw await errorIn(response);
      return await read(response, setDeadline);
    } catch (cause) {
      throw this.closed ? closedError() : wrap("network", cause);
    } finally {
      clearTimeout(deadline);
      this.inFlight.delete(abort);
      // This frees the connection of any reply that was not read to its end.
      abort.abort();
    }
  }

  private async fetchAsUser(request: Request, signal: AbortSignal): Promise<Response> {
    const tokens = this.tokens;
    if (!tokens) return this.fetchOnce(request, signal);
    const token = tokens.get();
    const response = await this.fetchOnce(request, signal, await this.waitFor(token, signal));
    return response.status === 401
      ? this.fetchOnce(request, signal, await this.waitFor(tokens.replace(token), signal))
      : response;
  }

  /** The request's deadline covers the app's `getToken` too. */
  private async waitFor(token: Promise<string>, signal: AbortSignal): Promise<string> {
    const timeout = deferred<never>();
    signal.addEventListener("abort", () => timeout.reject(wrap("no_token", "getToken did not return.")));
    try {
      return await Promise.race([token, timeout.promise]);
    } catch (cause) {
      this.tokens?.forget(token);
      throw cause;
    }
  }

  private async fetchOnce(request: Request, signal: AbortSignal, token?: string): Promise<Response> {
    const { method = "GET", body } = request;
    const headers = { ...request.headers };
    if (token) headers.Authorization = `Bearer ${token}`;
    if (body) headers["Content-Type"] = "application/json";
    const sentAt = Date.now();
    const response = await this.fetch(this.urlOf(request), {
      method,
      headers,
      body: JSON.stringify(body),
      signal,
    });
    // A captive portal's page has the wrong clock, and so may a reply from a cache.
    if (response.headers.get("Content-Type")?.includes("json") && (this.user || body)) {
      this.clock.observe(response.headers.get("Date"), sentAt);
    }
    return response;
  }

  /** Every request names the user, so the gateway too refuses it if the token is another user's. */
  private urlOf({ path, query }: Request): string {
    const parameters = Object.entries({ ...query, user: this.user?.id }).flatMap(([name, values]) =>
      [values ?? []].flat().map((value) => `${name}=${encodeURIComponent(value)}`),
    );
    const url = `${this.url}/v1/${path.map(encodeURIComponent).join("/")}`;
    return parameters.length > 0 ? `${url}?${parameters.join("&")}` : url;
  }
}

export function closedError(): TallygateError {
  return new TallygateError("closed", "The client is closed.");
}

/** A reply that holds no problem comes from a proxy, and says nothing about the request itself. */
async function errorIn(response: Response): Promise<TallygateError> {
  const { status, headers } = response;
  const body: Partial<Problem> | null = await response.json().catch(() => null);
  if (body?.code && body.status === status && body.detail) return errorOf(body as Problem);
  const retryAfter = headers.get("Retry-After") ?? "";
  const seconds =
    Number(retryAfter) || (Date.parse(retryAfter) - Date.parse(headers.get("Date") ?? "")) / 1000;
  return new TallygateError("network", `A proxy answered ${status}.`, status, Math.max(seconds || 0, 0));
}
