package io.tallygate.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.time.Duration;

/** Waits until a gateway reports a certain state of Redis. */
public final class GatewayStatus {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);

  private GatewayStatus() {}

  /** Waits until Redis is up and answers for this target without {@code degraded}. */
  public static void awaitCacheInUse(Client client, String id) {
    Waiting.until(
        "the cache is in use",
        TIMEOUT,
        () -> {
          Reply reply = client.read(id);
          return reply.status() == 200
              && !reply.body().containsKey("degraded")
              && "up".equals(client.status().body().getString("redis"));
        });
  }

  /** Waits until Redis is down, with a cause that has these words. */
  public static void awaitRedisDown(Client client, String cause) {
    Waiting.until(
        "Redis is down: " + cause,
        TIMEOUT,
        () -> {
          JsonObject status = client.status().body();
          return "down".equals(status.getString("redis"))
              && String.valueOf(status.getString("redisCause")).contains(cause);
        });
  }

  public static boolean isDegraded(Reply reply) {
    assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    return reply.body().getBoolean("degraded", false);
  }
}
