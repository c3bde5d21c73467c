package io.tallygate.counters.store;

import static io.tallygate.testing.TestStore.COLLECT;
import static io.tallygate.testing.TestStore.DISLIKE;
import static io.tallygate.testing.TestStore.LIKE;
import static io.tallygate.testing.TestStore.POST;
import static io.tallygate.testing.TestStore.keyedViews;
import static io.tallygate.testing.TestStore.tap;
import static io.tallygate.testing.TestStore.views;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tallygate.model.Change;
import io.tallygate.model.ChangeStatus;
import io.tallygate.model.Count;
import io.tallygate.model.IncrementId;
import io.tallygate.model.Reaction;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.TestStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same changes leave the same rows and counts, however they are delivered. */
class StoreOrderTest {
  private static final List<String> USERS = List.of("ada", "Bo", "bo", "é", "😀", "Ａ", "z 9");
  private static final int TARGETS = 4;
  private static final int CHANGES = 200;

  /** So few that ties are common. */
  private static final int VERSIONS = 5;

  private static final Comparator<Reaction> STRENGTH =
      Comparator.comparingLong(Reaction::version).thenComparingInt(each -> -each.choice());

  @AutoClose private static final TestStore store = new TestStore();

  private record UserInGroup(String user, int group) {}

  private record Stored(Map<UserInGroup, Reaction> rows, Map<Integer, Long> nonZeroCounts) {}

  static LongStream seeds() {
    return LongStream.rangeClosed(1, 10);
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void orderRepetitionAndBatchingMakeNoDifference(long seed) {
    for (int largestBatch : List.of(8, 60, 2000)) {
      var run = seed + "-batches-of-" + largestBatch;
      var changes = randomChanges(run, new Random(seed));

      deliver(changes, largestBatch, new Random(seed * largestBatch));

      assertStored(run, changes);
    }
  }

  /** A deadlock would fail one of the calls, and the test tries none again. */
  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void concurrentTransactionsNeitherDeadlockNorCountTwice(long seed) {
    assumeFalse(store.sql().isDistributed(), "Citus orders only the locks of counts");
    var run = seed + "-concurrent";
    var changes = randomChanges(run, new Random(seed));

    Concurrently.run(6, thread -> deliver(changes, 80, new Random(seed * 100 + thread)));

    assertStored(run, changes);
  }

  /** Each replay buffer has other users, but the same popular posts. */
  @Test
  void largeTransactionsOnTheSameTargetsDoNotDeadlock() {
    int threads = 4;
    int rounds = 5;

    Concurrently.run(
        threads,
        thread ->
            IntStream.range(0, rounds)
                .mapToObj(round -> store.store(likesOfManyPosts(thread + "-" + round)))
                .toList());

    assertThat(store.count("many-0", LIKE)).isEqualTo((long) threads * rounds);
  }

  private static List<Change> likesOfManyPosts(String user) {
    return IntStream.range(0, 600)
        .<Change>mapToObj(n -> tap("many-" + n, LIKE, user, true, 1))
        .toList();
  }

  private static List<Change> randomChanges(String run, Random random) {
    return IntStream.range(0, CHANGES).mapToObj(n -> randomChange(run, n, random)).toList();
  }

  private static Change randomChange(String run, int position, Random random) {
    var id = id(run, random.nextInt(TARGETS));
    var user = USERS.get(random.nextInt(USERS.size()));
    long at = 1L + random.nextInt(VERSIONS);
    int number = random.nextInt(4);
    return switch (random.nextInt(5)) {
      case 0 -> keyedViews(id, 3L * number - 3, user, "key-" + number, at);
      case 1 -> {
        var serial = new IncrementId.Serial(run.hashCode() * 4L + number, 31L * position);
        yield views(id, random.nextInt(-5, 20), serial, at);
      }
      default -> {
        var counter = List.of(LIKE, DISLIKE, COLLECT).get(random.nextInt(3));
        yield tap(id, counter, user, number > 0, at);
      }
    };
  }

  /** Stores each change one to three times, shuffled, in batches of random sizes. */
  private static List<ChangeStatus> deliver(List<Change> changes, int largestBatch, Random random) {
    var copies = new ArrayList<Change>();
    changes.forEach(change -> copies.addAll(Collections.nCopies(random.nextInt(1, 4), change)));
    Collections.shuffle(copies, random);
    var statuses = new ArrayList<ChangeStatus>();
    while (statuses.size() < copies.size()) {
      int end = Math.min(copies.size(), statuses.size() + 1 + random.nextInt(largestBatch));
      statuses.addAll(store.store(copies.subList(statuses.size(), end), randomGuesses(random)));
    }
    assertThat(statuses).allMatch(ChangeStatus::accepted);
    return statuses;
  }

  /** Guesses, often wrongly, that all, some or none of the taps are the first on their rows. */
  private static ChangeSource randomGuesses(Random random) {
    long latestFirst = random.nextInt(VERSIONS + 1);
    return ChangeSource.direct(ChangeSource.Cause.CALLER, change -> change.at() <= latestFirst);
  }

  private static void assertStored(String run, List<Change> changes) {
    for (int target = 0; target < TARGETS; target++) {
      var id = id(run, target);
      var own = changes.stream().filter(c -> c.target().equals(POST.target(id))).toList();
      assertThat(stored(id)).as(id).isEqualTo(expected(own));
    }
  }

  private static Stored expected(List<Change> changes) {
    var rows = new HashMap<UserInGroup, Reaction>();
    var increments = new HashMap<IncrementId, Change.Increment>();
    for (Change change : changes) {
      if (change instanceof Change.ReactionChange tap) {
        var tapped = new Reaction(tap.group(), tap.on() ? tap.counter() : 0, tap.at());
        rows.merge(
            new UserInGroup(tap.user(), tap.group()), tapped, BinaryOperator.maxBy(STRENGTH));
      } else if (change instanceof Change.Increment increment) {
        increments.put(increment.id(), increment);
      }
    }
    var counts = new HashMap<Integer, Long>();
    rows.values().forEach(row -> counts.merge(row.choice(), 1L, Long::sum));
    increments.values().forEach(each -> counts.merge(each.counter(), each.delta(), Long::sum));
    counts.remove(Reaction.NONE);
    counts.values().removeIf(value -> value == 0);
    return new Stored(rows, counts);
  }

  private static Stored stored(String id) {
    var snapshot = store.snapshot(id, USERS, List.of());
    var rows = new HashMap<UserInGroup, Reaction>();
    snapshot
        .members()
        .users()
        .forEach(
            (user, held) -> held.forEach(row -> rows.put(new UserInGroup(user, row.group()), row)));
    var counts = snapshot.counts().stream().filter(count -> count.value() != 0);
    return new Stored(rows, counts.collect(toMap(Count::counter, Count::value)));
  }

  private static String id(String run, int target) {
    return run + "/" + target;
  }
}
