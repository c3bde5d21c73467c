package io.tallygate.chaos;

import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import io.tallygate.chaos.Write.Increment;
import io.tallygate.chaos.Write.Tap;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generates writes, sends them, and records their outcomes. Thread-safe.
 *
 * <p>One target is large, so that Redis caches only some of its members. The other targets are
 * small and cached completely. Each increment of a small target uses up one digit of its total (see
 * {@link TallyModel}), and a new target takes over when the digits run out.
 */
final class Workload {
  /** A target this large is cached with only some of its members. */
  static final int MEMBERS_OF_A_LARGE_TARGET = 300;

  private static final int DIGITS = 24;
  private static final int RECENT_TARGETS = 8;
  private static final int RETURNING_USERS = 6;
  private static final Duration LONGER_THAN_ANY_FREEZE = Duration.ofSeconds(60);
  private static final Set<Integer> EXPECTED_STATUSES = Set.of(0, 200, 503);
  private static final Set<Integer> RESERVATION_AND_COMMENT_STATUSES = Set.of(201, 204, 409);

  private final String prefix = UUID.randomUUID().toString().substring(0, 8) + "-";
  private final History history = new History();
  private final ReservationWorkload reservations = new ReservationWorkload(prefix);
  private final CommentWorkload comments = new CommentWorkload(largeTarget());
  private final AtomicLong digitsUsed = new AtomicLong();
  private final AtomicLong names = new AtomicLong();
  private final Set<Integer> unexpectedStatuses = Sets.newConcurrentHashSet();
  private final CartWorkload carts = new CartWorkload(prefix, unexpectedStatuses::add);
  private final ModerationWorkload moderation =
      new ModerationWorkload("clip-" + prefix, unexpectedStatuses::add);

  /** All its targets' ids start with this. */
  String prefix() {
    return prefix;
  }

  String largeTarget() {
    return prefix + "large";
  }

  History history() {
    return history;
  }

  ReservationWorkload reservations() {
    return reservations;
  }

  CartWorkload carts() {
    return carts;
  }

  CommentWorkload comments() {
    return comments;
  }

  ModerationWorkload moderation() {
    return moderation;
  }

  /** Takes one step of the {@link ModerationWorkload} on a random gateway. */
  void moderate(List<Client> gateways, Random random) {
    Client any = gateways.get(random.nextInt(gateways.size()));
    moderation.step(any.withTimeout(LONGER_THAN_ANY_FREEZE), random);
  }

  /**
   * Makes a reservation or a comment, both of which PostgreSQL decides. Each request goes to a
   * random gateway.
   */
  void reserveOrComment(List<Client> gateways, Random random) {
    Supplier<Client> any = anyOf(gateways, random);
    for (Reply reply :
        random.nextInt(4) > 0 ? reservations.buy(any, random) : comments.postThread(any, random)) {
      if (!EXPECTED_STATUSES.contains(reply.status())
          && !RESERVATION_AND_COMMENT_STATUSES.contains(reply.status())) {
        unexpectedStatuses.add(reply.status());
      }
    }
  }

  /** Buys with one cart. Each request, and each retry, goes to a random gateway. */
  void shop(List<Client> gateways, Random random) {
    carts.buy(anyOf(gateways, random), random);
  }

  private static Supplier<Client> anyOf(List<Client> gateways, Random random) {
    return () -> gateways.get(random.nextInt(gateways.size())).withTimeout(LONGER_THAN_ANY_FREEZE);
  }

  /** Returns the HTTP statuses seen so far that are wrong even during a fault. */
  Set<Integer> unexpectedStatuses() {
    return Set.copyOf(unexpectedStatuses);
  }

  /** A like of the large target by a new user. */
  Tap like() {
    return new Tap(largeTarget(), "like", "user-" + names.incrementAndGet(), true);
  }

  /** An increment of the large target, with no idempotency key. */
  Increment view() {
    return new Increment(largeTarget(), "view", 1, null);
  }

  /** Returns random writes of all kinds. Callers with different names never share a user. */
  List<Write> mix(String caller, Random random, int size) {
    return Stream.generate(() -> next(caller, random)).limit(size).toList();
  }

  ClientOutcome send(Client gateway, Write write) {
    Reply reply = write.sendAlone(gateway.withTimeout(LONGER_THAN_ANY_FREEZE));
    return record(write, reply.status(), ClientOutcome.of(reply));
  }

  /** Sends one batch, and returns the outcome of each write. */
  List<ClientOutcome> send(Client gateway, List<? extends Write> writes) {
    var changes = writes.stream().map(write -> write.asChange(gateway)).toList();
    Reply reply = gateway.withTimeout(LONGER_THAN_ANY_FREEZE).changes(changes);
    if (reply.status() != 200) {
      return writes.stream()
          .map(write -> record(write, reply.status(), ClientOutcome.of(reply)))
          .toList();
    }
    var statuses = reply.results().stream().map(result -> result.getInteger("status")).toList();
    return IntStream.range(0, writes.size())
        .mapToObj(i -> record(writes.get(i), statuses.get(i), ClientOutcome.of(statuses.get(i))))
        .toList();
  }

  private ClientOutcome record(Write write, int status, ClientOutcome outcome) {
    if (!EXPECTED_STATUSES.contains(status)) {
      unexpectedStatuses.add(status);
    }
    history.record(write, outcome);
    return outcome;
  }

  /**
   * Most taps on the large target are their user's only one, so that no later tap can hide a loss.
   */
  private Write next(String caller, Random random) {
    String returningUser = caller + "-" + random.nextInt(RETURNING_USERS);
    return switch (random.nextInt(10)) {
      case 0, 1 -> like();
      case 2 -> tap(largeTarget(), returningUser, random);
      case 3, 4, 5 -> tap(recentTarget(random), returningUser, random);
      case 6 -> random.nextBoolean() ? view() : new Increment(largeTarget(), "share", 1, newKey());
      case 7 -> traceableIncrement(newKey());
      default -> traceableIncrement(null);
    };
  }

  private static Tap tap(String target, String user, Random random) {
    String counter =
        WorkloadCounters.REACTIONS.get(random.nextInt(WorkloadCounters.REACTIONS.size()));
    return new Tap(target, counter, user, random.nextInt(4) > 0);
  }

  private Increment traceableIncrement(@Nullable String key) {
    long digit = digitsUsed.getAndIncrement();
    long delta = LongMath.pow(TallyModel.BASE, (int) (digit % DIGITS));
    return new Increment(prefix + digit / DIGITS, "view", delta, key);
  }

  String recentTarget(Random random) {
    return prefix + Math.max(0, digitsUsed.get() / DIGITS - random.nextInt(RECENT_TARGETS));
  }

  private String newKey() {
    return "key-" + names.incrementAndGet();
  }
}
