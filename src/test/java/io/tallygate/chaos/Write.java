package io.tallygate.chaos;

import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** A write that a client sends. The {@link History} has a {@link CounterModel} for each kind. */
sealed interface Write {
  String target();

  /** Returns it as an item of a batch. */
  JsonObject asChange(Client client);

  /** Sends it as a request of its own. */
  Reply sendAlone(Client client);

  /**
   * Sets or clears a reaction. A user's next tap is sent only after this one has been answered or
   * has failed.
   */
  record Tap(String target, String counter, String user, boolean on) implements Write {
    @Override
    public JsonObject asChange(Client client) {
      return client.change(on ? "react" : "unreact", target, counter).put("user", user);
    }

    @Override
    public Reply sendAlone(Client client) {
      return on ? client.react(target, counter, user) : client.unreact(target, counter, user);
    }
  }

  /** An increment of a tally. It may be sent again only if it has an idempotency key. */
  record Increment(String target, String counter, long delta, @Nullable String key)
      implements Write {
    @Override
    public JsonObject asChange(Client client) {
      var change = client.change("add", target, counter).put("delta", delta);
      return key == null ? change : change.put("key", key);
    }

    @Override
    public Reply sendAlone(Client client) {
      return client.withHeader("Idempotency-Key", key).add(target, counter, delta);
    }
  }
}
