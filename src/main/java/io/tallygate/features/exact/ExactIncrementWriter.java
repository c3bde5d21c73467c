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

/** Takes additions to exact counters out of the requests, and leaves the rest to the fast path. */
final class ExactIncrementWriter implements CounterWriter {
  /** A batch starts no further run after this. */
  private static final Duration BATCH_LIMIT = Duration.ofSeconds(5);

  private static final Problem TOO_SLOW =
      Problem.unavailable("The changes before this one took too long.");

  private final CounterWriter others;
  private final CounterReader reader;
  private final ExactCounterService service;

  ExactIncrementWriter(CounterWriter others, CounterReader reader, ExactCounterService service) {
    this.others = others;
    this.reader = reader;
    this.service = service;
  }

  @Override
  public Future<Answer> write(Request.Write request) {
    if (!isExact(request)) {
      return others.write(request);
    }
    var add = (Request.Add) request;
    return show(
        add,
        add.delta() < 0
            ? service.take(order(add), -add.delta(), reader, add.type(), add.counter())
            : service.commit(order(add)));
  }

  @Override
  public Future<List<Answer>> writeAll(List<Request.Write> requests) {
    return requests.stream().anyMatch(ExactIncrementWriter::isExact)
        ? answerRest(requests, new ArrayList<>(), Stopwatch.createStarted())
        : others.writeAll(requests);
  }

  /** Takes a run at a time, in which each target has changes of one sort only. */
  private Future<List<Answer>> answerRest(
      List<Request.Write> requests, List<Answer> answers, Stopwatch spent) {
    int from = answers.size();
    if (from == requests.size() || spent.elapsed().compareTo(BATCH_LIMIT) > 0) {
      answers.addAll(Collections.nCopies(requests.size() - from, TOO_SLOW));
      return succeededFuture(answers);
    }
    var sorts = new HashMap<Target, Boolean>();
    var run =
        requests.stream()
            .skip(from)
            .takeWhile(
                each ->
                    sorts.computeIfAbsent(each.type().target(each.id()), first -> isExact(each))
                        == isExact(each))
            .toList();
    return answerRun(run)
        .map(answers::addAll)
        .compose(added -> answerRest(requests, answers, spent));
  }

  private Future<List<Answer>> answerRun(List<Request.Write> run) {
    return Futures.forEachGroup(
        run,
        ExactIncrementWriter::isExact,
        (exact, group) -> exact ? Futures.forEach(group, this::commit) : others.writeAll(group));
  }

  private Future<Answer> commit(Request.Write request) {
    var add = (Request.Add) request;
    return show(add, service.commit(order(add)));
  }

  private Future<Answer> show(Request.Add add, Future<CommandResult> ruled) {
    return ruled.compose(
        result ->
            result instanceof CommandResult.Levels levels
                ? reader
                    .read(new Request.Read(add.type(), add.id(), add.user()))
                    .map(
                        read ->
                            read instanceof TargetView view ? asLeftBy(add, levels, view) : read)
                : succeededFuture(((CommandResult.Refused) result).problem()),
        failure -> succeededFuture(((ProblemException) failure).problem()));
  }

  /** The read may include later additions of the same group commit. */
  private static Answer asLeftBy(Request.Add add, CommandResult.Levels levels, TargetView read) {
    long[] counts = read.counts().toArray();
    counts[add.type().counters().indexOf(add.counter())] = levels.available();
    return new TargetView(
        ImmutableLongArray.copyOf(counts), read.mine(), levels.changed(), read.degraded());
  }

  private static Command order(Request.Add add) {
    return new Command(
        CounterKey.of(add.type(), add.id(), add.counter()),
        Strings.nullToEmpty(add.user()),
        new Command.Add(add.delta(), requireNonNull(add.key())));
  }

  private static boolean isExact(Request request) {
    return request instanceof Request.Add add && add.counter().kind() == CounterKind.EXACT;
  }
}
