package io.tallygate.store;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.model.Identity;
import io.tallygate.model.Target;
import io.tallygate.postgres.Columns;
import io.tallygate.postgres.Statement;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.util.Collection;

/**
 * The idempotency keys of erased users. They are kept under a fingerprint, so that nothing names
 * the user and a retry still counts once.
 */
public final class ErasedKeys {

  private static final Statement FINGERPRINT = Statement.load("store/fingerprint_keys");

  /** A key as its user gave it, on one target. */
  public record Named(Target target, Identity.Key key) {}

  private ErasedKeys() {}

  /** Moves those of the keys that are stored by name under their fingerprints. */
  public static Future<?> fingerprint(SqlClient transaction, Collection<Named> keys) {
    if (keys.isEmpty()) {
      return succeededFuture();
    }
    var named = new Columns<>(keys);
    var fingerprinted =
        new Columns<>(keys.stream().map(each -> each.key().fingerprinted()).toList());
    return FINGERPRINT.run(
        transaction,
        named.text(each -> each.target().id()),
        named.ints(each -> each.key().counter()),
        named.text(each -> each.key().user()),
        named.text(each -> each.key().text()),
        fingerprinted.text(Identity.Key::user),
        fingerprinted.text(Identity.Key::text));
  }
}
