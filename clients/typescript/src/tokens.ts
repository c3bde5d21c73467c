import { TallygateError, wrap } from "./errors.js";
import type { User } from "./model.js";

/** Keeps the user's token until the gateway refuses it. Concurrent requests share one call to the app. */
export class TokenCache {
  private current: Promise<string> | undefined;

  constructor(
    private readonly user: User,
    private readonly getToken: NonNullable<User["getToken"]>,
  ) {}

  get(): Promise<string> {
    this.current ??= this.ask(false);
    return this.current;
  }

  /** Asks for a fresh token in place of this one, unless another request has done so already. */
  replace(refused: Promise<string>): Promise<string> {
    if (this.current === refused) this.current = this.ask(true);
    return this.get();
  }

  /** For a call to the app that failed, or did not return in time. */
  forget(failed: Promise<string>): void {
    if (this.current === failed) this.current = undefined;
  }

  private async ask(fresh: boolean): Promise<string> {
    let token: string;
    try {
      token = await this.getToken(fresh);
    } catch (cause) {
      throw wrap("no_token", cause);
    }
    if (!token) throw new TallygateError("no_token", "getToken returned no token.");
    this.checkUser(token);
    return token;
  }

  /** After a change of account, an app's `getToken` may well return the next user's token. */
  private checkUser(token: string): void {
    const { id, claim = "sub" } = this.user;
    const claims = claimsOf(token);
    if (claims && claims[claim] !== id && claims[claim] !== Number(id)) {
      throw new TallygateError(
        "wrong_user",
        `The token's claim "${claim}" does not name this client's user.`,
      );
    }
  }
}

/** Returns nothing for a credential that is not a JWT, such as a service key. */
function claimsOf(token: string): Record<string, unknown> | undefined {
  try {
    const bytes = atob((token.split(".")[1] ?? "").replace(/-/g, "+").replace(/_/g, "/"));
    const escaped = [...bytes].map((byte) => `%${byte.charCodeAt(0).toString(16).padStart(2, "0")}`);
    return JSON.parse(decodeURIComponent(escaped.join("")));
  } catch {
    return undefined;
  }
}
