package io.tallygate.chaos;

import com.google.common.collect.Sets;
import com.google.common.math.LongMath;
import io.tallygate.chaos.Write.Addition;
import io.tallygate.chaos.Write.Vote;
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
 * Makes up writes, sends them, and records their fates. Safe from any thread.
 *
 * <p>One target is large, so that Redis holds only some of its members. The small ones are cached
 * whole, and give way to new ones as additions use up their digits.
 */
final class Workload {
  /** Past 250 members, a target is loaded in part. */
  static final int MEMBERS_OF_A_LARGE_TARGET = 300;

  private static final int DIGITS = 24;
  private static final int RECENT_TARGETS = 8;
  private static final int REGULARS = 6;
  private static final Duration LONGER_THAN_ANY_FREEZE = Duration.ofSeconds(60);
  private static final Set<Integer> EXPECTED_STATUSES = Set.of(0, 200, 503);
  private static final Set<Integer> DECIDED_STATUSES = Set.of(201, 204, 409);

  private final String prefix = UUID.randomUUID().toString().substring(0, 8) + "-";
  private final History history = new History();
  private final Sales sales = new Sales(prefix);
  private final Discussion discussion = new Discussion(largeTarget());
  private final AtomicLong digitsUsed = new AtomicLong();
  private final AtomicLong names = new AtomicLong();
  private final Set<Integer> unexpectedStatuses = Sets.newConcurrentHashSet();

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

  Sales sales() {
    return sales;
  }

  Discussion discussion() {
    return discussion;
  }

  /** Buys or comments, which PostgreSQL decides. Each request goes to any of the gateways. */
  void shopOrTalk(List<Client> gateways, Random random) {
    Supplier<Client> any =
        () -> gateways.get(random.nextInt(gateways.size())).withTimeout(LONGER_THAN_ANY_FREEZE);
    for (Reply reply :
        random.nextInt(4) > 0 ? sales.buy(any, random) : discussion.talk(any, random)) {
      if (!EXPECTED_STATUSES.contains(reply.status())
          && !DECIDED_STATUSES.contains(reply.status())) {
        unexpectedStatuses.add(reply.status());
      }
    }
  }

  /** The statuses that no fault excuses. */
  Set<Integer> unexpectedStatuses() {
    return Set.copyOf(unexpectedStatuses);
  }

  /** A like of the large target by a new user. */
  Vote like() {
    return new Vote(largeTarget(), "like", "user-" + names.incrementAndGet(), true);
  }

  /** An addition to the large target, with no key. */
  Addition view() {
    return new Addition(largeTarget(), "view", 1, null);
  }

  /** Returns writes of all kinds. Callers that give different names share no user. */
  List<Write> mix(String caller, Random random, int size) {
    return Stream.generate(() -> next(caller, random)).limit(size).toList();
  }

  Fate send(Client gateway, Write write) {
    Reply reply = write.sendAlone(gateway.withTimeout(LONGER_THAN_ANY_FREEZE));
    return record(write, reply.status(), Fate.of(reply));
  }

  /** Sends one batch, and returns the fate of each write. */
  List<Fate> send(Client gateway, List<? extends Write> writes) {
    var changes = writes.stream().map(write -> write.asChange(gateway)).toList();
    Reply reply = gateway.withTimeout(LONGER_THAN_ANY_FREEZE).changes(changes);
    if (reply.status() != 200) {
      return writes.stream().map(write -> record(write, reply.status(), Fate.of(reply))).toList();
    }
    var statuses = reply.results().stream().map(result -> result.getInteger("status")).toList();
    return IntStream.range(0, writes.size())
        .mapToObj(i -> record(writes.get(i), statuses.get(i), Fate.of(statuses.get(i))))
        .toList();
  }

  private Fate record(Write write, int status, Fate fate) {
    if (!EXPECTED_STATUSES.contains(status)) {
      unexpectedStatuses.add(status);
    }
    history.record(write, fate);
    return fate;
  }

  /** Most votes on the large target are a user's only one, so that no later vote hides a loss. */
  private Write next(String caller, Random random) {
    String regular = caller + "-" + random.nextInt(REGULARS);
    return switch (random.nextInt(10)) {
      case 0, 1 -> like();
      case 2 -> vote(largeTarget(), regular, random);
      case 3, 4, 5 -> vote(recentTarget(random), regular, random);
      case 6 -> random.nextBoolean() ? view() : new Addition(largeTarget(), "share", 1, newKey());
      case 7 -> traceableAddition(newKey());
      default -> traceableAddition(null);
    };
  }

  private static Vote vote(String target, String user, Random random) {
    String counter = Counters.REACTIONS.get(random.nextInt(Counters.REACTIONS.size()));
    return new Vote(target, counter, user, random.nextInt(4) > 0);
  }

  private Addition traceableAddition(@Nullable String key) {
    long digit = digitsUsed.getAndIncrement();
    long delta = LongMath.pow(Additions.BASE, (int) (digit % DIGITS));
    return new Addition(prefix + digit / DIGITS, "view", delta, key);
  }

  String recentTarget(Random random) {
    return prefix + Math.max(0, digitsUsed.get() / DIGITS - random.nextInt(RECENT_TARGETS));
  }

  private String newKey() {
    return "key-" + names.incrementAndGet();
  }
}
