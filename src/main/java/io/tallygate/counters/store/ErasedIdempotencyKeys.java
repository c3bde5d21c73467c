package io.tallygate.counters.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.IncrementId.IdempotencyKey;
import io.tallygate.model.Target;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.Collection;

/**
 * The idempotency keys of erased users. They are kept under a fingerprint, so that nothing names
 * the user and a retry still counts once.
 */
public final class ErasedIdempotencyKeys {

  private static final SqlStatement FINGERPRINT =
      SqlStatement.load("counters/store/fingerprint_keys");

  public record TargetKey(Target target, IdempotencyKey key) {}

  private ErasedIdempotencyKeys() {}

  /** Replaces each key that is still stored under its user's name with its fingerprint. */
  public static Future<?> fingerprint(SqlClient transaction, Collection<TargetKey> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var named = new ArrayColumns<>(keys);
    var fingerprinted =
        new ArrayColumns<>(keys.stream().map(each -> each.key().fingerprinted()).toList());
    return FINGERPRINT.run(
        transaction,
        named.text(each -> each.target().id()),
        named.ints(each -> each.key().counter()),
        named.text(each -> each.key().user()),
        named.text(each -> each.key().text()),
        fingerprinted.text(IdempotencyKey::user),
        fingerprinted.text(IdempotencyKey::text));
  }
}
