package io.tallygate.chaos;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;

/**
 * Bans spammers while they like clips. Each like is of a new clip, so that a refused one would show
 * if it were stored. Thread-safe.
 */
final class BanWorkload {
  private static final Duration MAX_DELAY = Duration.ofSeconds(2);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(50);
  private static final int RECENT_SPAMMERS = 4;
  private static final Set<Integer> EXPECTED_STATUSES = Set.of(0, 200, 403, 503);

  private final String prefix;
  private final IntConsumer onUnexpectedStatus;
  private final AtomicInteger spammers = new AtomicInteger();
  private final AtomicInteger clips = new AtomicInteger();
  private final Set<String> banned = ConcurrentHashMap.newKeySet();
  private final Map<String, ClientOutcome> likesByClip = new ConcurrentHashMap<>();
  private final Queue<String> leaks = new ConcurrentLinkedQueue<>();

  BanWorkload(String prefix, IntConsumer onUnexpectedStatus) {
    this.prefix = prefix + "spam-";
    this.onUnexpectedStatus = onUnexpectedStatus;
  }

  /** Bans the next spammer, or has one of the latest like a clip. */
  void step(Client gateway, Random random) {
    if (random.nextInt(10) == 0) {
      ban(gateway, spammer(spammers.getAndIncrement()));
    } else {
      isRefused(gateway, spammer(Math.max(0, spammers.get() - random.nextInt(RECENT_SPAMMERS))));
    }
  }

  /**
   * Bans a spammer, whom every gateway must refuse in time. No fault may be active, because a
   * gateway learns of bans from PostgreSQL.
   */
  void timeOneBan(List<Client> gateways) {
    String user = spammer(spammers.getAndIncrement());
    if (ban(gateways.get(0), user)) {
      var sinceBan = Stopwatch.createStarted();
      gateways.forEach(gateway -> awaitRefusal(gateway, user, sinceBan));
    }
  }

  private void awaitRefusal(Client gateway, String user, Stopwatch sinceBan) {
    while (sinceBan.elapsed().compareTo(MAX_DELAY) < 0 && !isRefused(gateway, user)) {
      Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
    }
    if (!isRefused(gateway, user)) {
      leaks.add("%s is not refused %s after the ban, with no fault".formatted(user, sinceBan));
    }
  }

  private boolean ban(Client gateway, String user) {
    Reply reply = gateway.admin("PUT", "/admin/users/" + user + "/ban");
    return outcomeOf(reply) == ClientOutcome.CONFIRMED && banned.add(user);
  }

  private boolean isRefused(Client gateway, String user) {
    String clip = prefix + clips.incrementAndGet();
    Reply reply = gateway.withType("clip").react(clip, "like", user);
    likesByClip.put(clip, outcomeOf(reply));
    return reply.status() == 403 && "user_banned".equals(reply.code());
  }

  private ClientOutcome outcomeOf(Reply reply) {
    if (!EXPECTED_STATUSES.contains(reply.status())) {
      onUnexpectedStatus.accept(reply.status());
    }
    return ClientOutcome.of(reply);
  }

  private String spammer(int number) {
    return prefix + "user-" + number;
  }

  int confirmed() {
    return banned.size();
  }

  void check(Sql sql, List<Client> gateways, Violations violations) {
    leaks.forEach(violations::addLeak);
    var query = "SELECT id FROM tallygate.reactions WHERE type = 'clip' AND starts_with(id, ?)";
    violations.compare("the like of", sql.column(query, prefix), likesByClip);
    for (String user : banned) {
      if (!gateways.stream().allMatch(gateway -> isRefused(gateway, user))) {
        violations.addStale(user + " is banned, and is not refused");
      }
    }
  }
}
