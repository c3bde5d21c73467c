package io.tallygate.counters;

import io.tallygate.model.Answer;
import io.tallygate.model.Request;
import io.tallygate.platform.async.Futures;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns a request's writes into changes, and sends them on by target so that they apply in order.
 */
public final class WriteSequencer implements CounterWriter {
  private final ChangeFactory changes;
  private final Function<ShardWrites, Future<List<Answer>>> next;

  public WriteSequencer(ChangeFactory changes, Function<ShardWrites, Future<List<Answer>>> next) {
    this.changes = changes;
    this.next = next;
  }

  @Override
  public Future<List<Answer>> writeAll(List<Request.Write> requests) {
    return writeInOrder(requests, System.nanoTime());
  }

  private Future<List<Answer>> writeInOrder(List<Request.Write> requests, long receivedNanos) {
    int independent = countIndependent(requests);
    if (independent == requests.size()) {
      return writeTogether(requests, receivedNanos);
    }
    return writeTogether(requests.subList(0, independent), receivedNanos)
        .compose(
            first ->
                writeInOrder(requests.subList(independent, requests.size()), receivedNanos)
                    .map(rest -> Stream.concat(first.stream(), rest.stream()).toList()));
  }

  private Future<List<Answer>> writeTogether(List<Request.Write> requests, long receivedNanos) {
    var writes = new ArrayList<PendingWrite>(requests.size());
    requests.forEach(request -> writes.add(new PendingWrite(request, changes.changeOf(request))));
    return Futures.forEachGroup(
        writes,
        write -> write.change().target(),
        (target, own) -> next.apply(new ShardWrites(target, own, receivedNanos)));
  }

  /**
   * Counts the leading requests that can be sent together. A tap that loses a race is sent a second
   * time, so the same user's next tap on that target has to wait for its answer.
   */
  private static int countIndependent(List<Request.Write> requests) {
    record UserOnTarget(int type, String id, String user) {}
    if (requests.size() == 1) {
      return 1;
    }
    var seen = new HashSet<UserOnTarget>();
    int count = 0;
    for (Request.Write request : requests) {
      if (request instanceof Request.React tap
          && !seen.add(new UserOnTarget(tap.type().id(), tap.id(), tap.user()))) {
        break;
      }
      count++;
    }
    return count;
  }
}
