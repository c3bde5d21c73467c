package io.tallygate.counters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.primitives.ImmutableLongArray;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.Problem;
import io.tallygate.model.Request;
import io.tallygate.model.ShardLayout;
import io.tallygate.model.TargetView;
import io.tallygate.platform.async.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Answers for a split target: one shard applies the request, and the others' shares are added. */
final class SplitTarget {
  /** What a closed shard answers. No caller sees it. */
  static final Problem CLOSED = Problem.unavailable("The shard is closed.");

  /**
   * Stands for all shards, if one was closed and its Redis is away, so that no miss will say more.
   */
  private static final Problem LOST = Problem.unavailable("The shards are not known.");

  /** A write may show shares of this age. They are renewed at half of it, so that none waits. */
  private static final Duration MAX_AGE = Duration.ofMillis(100);

  private static final long MAX_AGE_NANOS = MAX_AGE.toNanos();

  /** No shard sees the sum, so whatever could come near the end of the range needs care. */
  private static final long LARGE_DELTA = 1L << 32;

  private static final long LARGE_COUNT = Counter.MAX_COUNT / 2;

  private final Vertx vertx;
  private final ShardLayout layout;
  private final Consumer<Ticket> send;
  private final Consumer<Ticket> retry;
  private final Consumer<Ticket> bypass;

  /** The latest that was seen of each shard. */
  private final List<TargetView> shares = new ArrayList<>();

  private long sharesNanos;
  private @Nullable Future<List<Answer>> renewal;

  SplitTarget(
      Vertx vertx,
      ShardLayout layout,
      Consumer<Ticket> send,
      Consumer<Ticket> retry,
      Consumer<Ticket> bypass) {
    this.vertx = vertx;
    this.layout = layout;
    this.send = send;
    this.retry = retry;
    this.bypass = bypass;
  }

  ShardLayout layout() {
    return layout;
  }

  void answer(Ticket ticket) {
    if (ticket.change() == null) {
      int own = shardOf(ticket);
      readAll(ticket, own)
          .onSuccess(
              read -> unlessRefused(ticket, read, () -> ticket.answer(sum(shown(read), own))));
      return;
    }
    long age = shares.isEmpty() ? Long.MAX_VALUE : System.nanoTime() - sharesNanos;
    Future<List<Answer>> renewed = age > MAX_AGE_NANOS / 2 ? renewShares(ticket) : null;
    if (renewed != null && age > MAX_AGE_NANOS) {
      renewed.onSuccess(read -> unlessRefused(ticket, read, () -> write(ticket)));
    } else {
      write(ticket);
    }
  }

  private void write(Ticket ticket) {
    if (ticket.request() instanceof Request.Add add
        && (Math.abs(add.delta()) >= LARGE_DELTA || Math.abs(countOf(add)) > LARGE_COUNT)) {
      addLarge(ticket, add);
    } else {
      writeToShard(ticket, ticket.request(), ticket::answer);
    }
  }

  /** PostgreSQL has the last word, and the reply waits until every gateway's shares show it. */
  private void addLarge(Ticket ticket, Request.Add add) {
    if (Math.abs(countOf(add) + add.delta()) > Counter.MAX_COUNT) {
      bypass.accept(ticket);
      return;
    }
    writeToShard(
        ticket,
        add.madeDurable(),
        answer -> {
          if (answer.equals(Problem.OUT_OF_RANGE)) {
            bypass.accept(ticket); // only the shard's share is out of range
          } else {
            Deadline.after(vertx, MAX_AGE).onSuccess(waited -> ticket.answer(answer));
          }
        });
  }

  private long countOf(Request.Add add) {
    int counter = add.type().counters().indexOf(add.counter());
    return shares.stream().mapToLong(share -> share.counts().get(counter)).sum();
  }

  private void writeToShard(Ticket ticket, Request write, Consumer<Answer> then) {
    int own = shardOf(ticket);
    var waiter = new Waiter(1, ticket.receivedNanos());
    Ticket part = ticket.part(write, layout.shards().get(own), waiter, 0);
    waiter
        .onlyAnswer()
        .onSuccess(
            answer -> {
              if (answer.equals(CLOSED)) {
                retryElsewhere(ticket);
              } else {
                then.accept(
                    answer instanceof TargetView share && !part.showsWhole()
                        ? withOthers(part, own, share)
                        : answer);
              }
            });
    send.accept(part);
  }

  /** A durable write's share is old by the time of its answer, so it is not kept for others. */
  private TargetView withOthers(Ticket part, int own, TargetView share) {
    List<TargetView> parts = part.isDurable() ? new ArrayList<>(shares) : shares;
    parts.set(own, share);
    return sum(parts, own);
  }

  private Future<List<Answer>> renewShares(Ticket occasion) {
    if (renewal == null || renewal.isComplete()) {
      long asked = System.nanoTime();
      renewal =
          readAll(occasion, -1)
              .map(
                  read -> {
                    if (read.stream().allMatch(TargetView.class::isInstance)) {
                      shares.clear();
                      shares.addAll(shown(read));
                      sharesNanos = asked;
                    }
                    return read;
                  });
    }
    return renewal;
  }

  /** Reads every shard. Only the user's own is asked for their reactions. */
  private Future<List<Answer>> readAll(Ticket ticket, int own) {
    Request request = ticket.request();
    var anonymous = new Request.Read(request.type(), request.id(), null);
    var waiter = new Waiter(layout.shards().size(), ticket.receivedNanos());
    var parts = new ArrayList<Ticket>();
    for (long shard : layout.shards()) {
      parts.add(
          ticket.part(parts.size() == own ? request : anonymous, shard, waiter, parts.size()));
    }
    parts.forEach(send);
    return waiter
        .allAnswers()
        .map(read -> parts.stream().anyMatch(Ticket::showsWhole) ? List.of(LOST) : read);
  }

  private void unlessRefused(Ticket ticket, List<Answer> answers, Runnable next) {
    Optional<Answer> problem = answers.stream().filter(Problem.class::isInstance).findFirst();
    if (answers.contains(CLOSED)) {
      retryElsewhere(ticket);
    } else if (answers.contains(LOST)) {
      bypass.accept(ticket);
    } else {
      problem.ifPresentOrElse(ticket::answer, next);
    }
  }

  private void retryElsewhere(Ticket ticket) {
    sharesNanos -= MAX_AGE_NANOS;
    retry.accept(ticket);
  }

  /** A user's reactions and keys all live in one shard. The hash spreads ids that are in a row. */
  private int shardOf(Ticket ticket) {
    String member = ticket.request().user();
    if (member == null && ticket.request() instanceof Request.Add add) {
      member = add.key();
    }
    int shards = layout.shards().size();
    return member == null
        ? ThreadLocalRandom.current().nextInt(shards)
        : Math.floorMod(
            Hashing.murmur3_32_fixed(ticket.target().partitionHash())
                .hashString(member, UTF_8)
                .asInt(),
            shards);
  }

  private static List<TargetView> shown(List<Answer> answers) {
    return answers.stream().map(TargetView.class::cast).toList();
  }

  private static TargetView sum(List<TargetView> parts, int own) {
    long[] counts = new long[parts.get(own).counts().length()];
    boolean degraded = false;
    for (TargetView part : parts) {
      Arrays.setAll(counts, i -> counts[i] + part.counts().get(i));
      degraded |= part.degraded();
    }
    return new TargetView(
        ImmutableLongArray.copyOf(counts),
        parts.get(own).mine(),
        parts.get(own).changed(),
        degraded);
  }
}
