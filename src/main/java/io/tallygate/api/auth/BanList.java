package io.tallygate.api.auth;

import io.tallygate.model.Fingerprints;
import io.tallygate.platform.async.Timeouts;
import io.tallygate.platform.postgres.Database;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Row;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The banned users, by fingerprint. PostgreSQL has the list, and each gateway polls for a copy, so
 * a write is checked without asking anyone. The copy takes 8 bytes for each ban. Safe from any
 * thread.
 */
public final class BanList {
  private static final SqlStatement READ_ALL = SqlStatement.load("api/auth/read_bans");
  private static final SqlStatement READ_ONE = SqlStatement.load("api/auth/read_ban");
  private static final SqlStatement SET = SqlStatement.load("api/auth/set_ban");
  private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  /** A poll that hangs must not keep later ones from being sent. */
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final Database database;
  private final Fingerprints fingerprints;
  private volatile Copy copy = new Copy(null, new long[0]);

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Copy(@Nullable UUID version, long[] sorted) {}

  public BanList(Database database, Fingerprints fingerprints) {
    this.database = database;
    this.fingerprints = fingerprints;
  }

  /** Whether the first poll has been answered. Until then, nobody counts as banned. */
  public boolean isLoaded() {
    return copy.version() != null;
  }

  /** Asks this gateway's copy. */
  public boolean contains(long fingerprint) {
    return Arrays.binarySearch(copy.sorted(), fingerprint) >= 0;
  }

  /** Polls once, and returns the delay before the next poll. */
  public Future<Duration> step() {
    return Timeouts.within(TIMEOUT, database.run(READ_ALL, copy.version()))
        .onSuccess(rows -> take(rows.iterator().next()))
        .otherwiseEmpty()
        .map(POLL_INTERVAL);
  }

  private void take(Row row) {
    Buffer bytes = row.getBuffer(1);
    if (bytes != null) {
      long[] sorted = new long[bytes.length() / Long.BYTES];
      Arrays.setAll(sorted, i -> bytes.getLong(i * Long.BYTES));
      copy = new Copy(row.getUUID(0), sorted);
    }
  }

  /** Asks PostgreSQL. */
  public Future<Boolean> isBanned(String user) {
    return database
        .run(client -> READ_ONE.one(client, fingerprints.of(user)))
        .map(row -> row.getBoolean(0));
  }

  /** The fingerprint is made only once there is a connection, because its key comes with that. */
  public Future<?> set(String user, boolean banned) {
    return database.run(client -> SET.run(client, fingerprints.of(user), banned));
  }
}
