package io.tallygate.chaos;

import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** One thing that a client asks for. Each kind has an {@link Account} in the {@link History}. */
sealed interface Write {
  String target();

  /** Returns it as an item of a batch. */
  JsonObject asChange(Client client);

  /** Sends it as a request of its own. */
  Reply sendAlone(Client client);

  /** A reaction, or its removal. A user's next vote is sent only after this one has ended. */
  record Vote(String target, String counter, String user, boolean on) implements Write {
    @Override
    public JsonObject asChange(Client client) {
      return client.change(on ? "react" : "unreact", target, counter).put("user", user);
    }

    @Override
    public Reply sendAlone(Client client) {
      return on ? client.react(target, counter, user) : client.unreact(target, counter, user);
    }
  }

  /** An addition to a tally. Only one with a key may be sent again. */
  record Addition(String target, String counter, long delta, @Nullable String key)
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
