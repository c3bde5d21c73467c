package io.tallygate.features.exact;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.base.Strings;
import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.counters.CounterReader;
import io.tallygate.counters.CounterWriter;
import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.model.Answer;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.Target;
import io.tallygate.model.TargetView;
import io.tallygate.platform.async.Futures;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.function.Predicate;

/** Sends increments of exact counters to PostgreSQL, and all other writes to the next writer. */
record ExactIncrementWriter(CounterWriter others, CounterReader reader, ExactCounterService service)
    implements CounterWriter {
  /** After this time, the rest of a batch is refused. */
  private static final Duration BATCH_TIMEOUT = Duration.ofSeconds(5);

  private static final Problem TOO_SLOW =
      Problem.unavailable("The changes before this one took too long.");

  @Override
  public Future<Answer> write(Request.Write request) {
    if (!isExact(request)) {
      return others.write(request);
    }
    var add = (Request.Add) request;
    return add.delta() < 0
        ? toAnswer(
            add,
            service.commitIfAvailable(
                command(add), -add.delta(), reader, add.type(), add.counter()))
        : commit(add);
  }

  @Override
  public Future<List<Answer>> writeAll(List<Request.Write> requests) {
    return requests.stream().anyMatch(ExactIncrementWriter::isExact)
        ? writeRemaining(requests, new ArrayList<>(), Stopwatch.createStarted())
        : others.writeAll(requests);
  }

  /**
   * Exact and other writes take different paths, and could overtake each other. So the batch is
   * written in consecutive runs, in which each target has writes of only one kind.
   */
  private Future<List<Answer>> writeRemaining(
      List<Request.Write> requests, List<Answer> answers, Stopwatch spent) {
    int from = answers.size();
    if (from == requests.size() || spent.elapsed().compareTo(BATCH_TIMEOUT) > 0) {
      answers.addAll(Collections.nCopies(requests.size() - from, TOO_SLOW));
      return succeededFuture(answers);
    }
    var exactByTarget = new HashMap<Target, Boolean>();
    Predicate<Request.Write> fitsRun =
        each ->
            exactByTarget.computeIfAbsent(each.type().target(each.id()), first -> isExact(each))
                == isExact(each);
    var run = requests.stream().skip(from).takeWhile(fitsRun).toList();
    return writeRun(run)
        .map(answers::addAll)
        .compose(added -> writeRemaining(requests, answers, spent));
  }

  private Future<List<Answer>> writeRun(List<Request.Write> run) {
    return Futures.forEachGroup(
        run,
        ExactIncrementWriter::isExact,
        (exact, group) -> exact ? Futures.forEach(group, this::commit) : others.writeAll(group));
  }

  private Future<Answer> commit(Request.Write request) {
    var add = (Request.Add) request;
    return toAnswer(add, service.commit(command(add)));
  }

  private Future<Answer> toAnswer(Request.Add add, Future<ExactResult> result) {
    return result.compose(
        decided -> toAnswer(add, decided),
        failure -> succeededFuture(((ProblemException) failure).problem()));
  }

  private Future<Answer> toAnswer(Request.Add add, ExactResult result) {
    if (!(result instanceof ExactResult.Balance balance)) {
      return succeededFuture(((ExactResult.Refused) result).problem());
    }
    return reader
        .read(new Request.Read(add.type(), add.id(), add.user()))
        .map(read -> read instanceof TargetView view ? withResult(add, balance, view) : read);
  }

  /** Shows this increment's own result, as the read may include later ones of its group commit. */
  private static Answer withResult(Request.Add add, ExactResult.Balance balance, TargetView read) {
    long[] counts = read.counts().toArray();
    counts[add.type().counters().indexOf(add.counter())] = balance.available();
    return new TargetView(
        ImmutableLongArray.copyOf(counts),
        read.access(),
        read.mine(),
        balance.changed(),
        read.degraded());
  }

  private static ExactCommand command(Request.Add add) {
    return new ExactCommand(
        CounterKey.of(add.counter(), add.id()),
        Strings.nullToEmpty(add.user()),
        add.actor(),
        new ExactCommand.Add(add.delta(), requireNonNull(add.key())));
  }

  private static boolean isExact(Request request) {
    return request instanceof Request.Add add && add.counter().kind() == CounterKind.EXACT;
  }
}
