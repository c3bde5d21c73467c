package io.tallygate.ops.targets;

import static io.vertx.core.Future.succeededFuture;

import io.tallygate.counters.store.InvalidationBacklog;
import io.tallygate.counters.store.TargetColumns;
import io.tallygate.features.comments.CommentTargets;
import io.tallygate.model.Target;
import io.tallygate.platform.async.Futures;
import io.tallygate.platform.postgres.ArrayColumns;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.platform.postgres.WorkerLocks;
import io.vertx.core.Future;
import io.vertx.sqlclient.SqlClient;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes each comment's author the owner of the comment's own target, and deletes that target with
 * the comment. A route does that before it answers. The background step then does it for good, also
 * for comments that were imported, erased or merged, or posted before {@code likes} was declared.
 * Confined to one context.
 */
public record CommentTargetUpdater(TargetEmptier emptier) implements CommentTargets {
  private static final SqlStatement FIND =
      SqlStatement.load("ops/targets/find_stale_comment_targets");
  private static final SqlStatement FINISH =
      SqlStatement.load("ops/targets/finish_comment_targets");
  private static final int PAGE_SIZE = BulkDeleter.MAX_TARGETS;
  private static final Duration IDLE_DELAY = Duration.ofMillis(250);

  /** {@code author} is empty if the comment is deleted. */
  private record Stale(Target own, String author) {}

  @Override
  public Future<?> update(Target own, @Nullable String author) {
    return author == null
        ? new BulkDeleter(emptier).close(own)
        : emptier
            .metadata()
            .edit(own, stored -> stored.isDeleted() ? stored : stored.withOwner(author));
  }

  public Future<Duration> step() {
    return emptier
        .database()
        .list(FIND, row -> new Stale(TargetColumns.read(row), row.getString(2)), PAGE_SIZE)
        .compose(page -> page.isEmpty() ? succeededFuture(false) : updateIfCacheKeepsUp(page))
        .map(more -> more ? Duration.ZERO : IDLE_DELAY)
        .otherwise(IDLE_DELAY);
  }

  /** Returns whether there may be more to do at once. */
  private Future<Boolean> updateIfCacheKeepsUp(List<Stale> page) {
    return InvalidationBacklog.hasRoom(emptier.database())
        .compose(
            ready ->
                ready ? updateAll(page).map(page.size() == PAGE_SIZE) : succeededFuture(false));
  }

  private Future<?> updateAll(List<Stale> page) {
    List<Stale> live = page.stream().filter(each -> !each.author().isEmpty()).toList();
    List<Target> deleted =
        page.stream().filter(each -> each.author().isEmpty()).map(Stale::own).toList();
    return Future.all(
            Futures.forEach(live, each -> update(each.own(), each.author()).mapEmpty()),
            new BulkDeleter(emptier).deleteAll(deleted))
        .compose(done -> emptier.database().transaction(sql -> finish(sql, page)));
  }

  private static Future<Void> finish(SqlClient transaction, List<Stale> page) {
    var columns = new ArrayColumns<>(page);
    Object ids = columns.longs(each -> Long.parseLong(each.own().id()));
    return WorkerLocks.limitWaits(transaction)
        .compose(limited -> FINISH.run(transaction, ids, columns.text(Stale::author)))
        .mapEmpty();
  }
}
