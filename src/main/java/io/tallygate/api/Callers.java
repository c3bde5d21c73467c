package io.tallygate.api;

import io.tallygate.http.Call;
import io.tallygate.http.Keys;
import io.tallygate.http.Refusal;

/** Tells who is calling from the credentials. Bad ones are refused even where none are needed. */
final class Callers {
  private final Keys serviceKeys;
  private final Caller withoutCredentials;

  Callers(Keys serviceKeys, Caller withoutCredentials) {
    this.serviceKeys = serviceKeys;
    this.withoutCredentials = withoutCredentials;
  }

  Caller identify(Call call) {
    String credential = call.bearer();
    if (credential == null) {
      return withoutCredentials;
    }
    if (serviceKeys.contains(credential)) {
      return Caller.SERVICE;
    }
    throw Refusal.unauthorized("The bearer credential is not a service key.");
  }

  Caller identifyWriter(Call call) {
    Caller caller = identify(call);
    caller.checkMayWrite();
    return caller;
  }
}
