/** A `fetch` that can be switched off, as airplane mode would. That also cuts the live counts. */
export class SwitchableNetwork {
  private connection = new AbortController();

  setOffline(offline: boolean): void {
    if (offline) this.connection.abort();
    else this.connection = new AbortController();
  }

  fetch(url: string, init: RequestInit): Promise<Response> {
    const signals = init.signal ? [init.signal, this.connection.signal] : [this.connection.signal];
    return fetch(url, { ...init, signal: AbortSignal.any(signals) });
  }
}
