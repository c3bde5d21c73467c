package io.tallygate.chaos;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.tallygate.testing.Client;
import io.tallygate.testing.Reply;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/**
 * Likes, comments on and reads clips, while it changes their states, owners and shards, and deletes
 * and merges them. It judges each answer as it comes, and leaves what is stored to a {@link
 * ModerationChecker}. Thread-safe.
 */
final class ModerationWorkload {
  private static final int RECENT_CLIPS = 12;
  private static final int OWNERS = 5;
  private static final List<String> STATES = List.of("open", "open", "locked", "hidden", "hidden");
  private static final Set<String> UNREADABLE = Set.of("hidden", "deleted");
  private static final Set<String> UNWRITABLE = Set.of("locked", "hidden", "deleted");
  private static final Set<Integer> EXPECTED_STATUSES =
      Set.of(0, 200, 201, 202, 204, 404, 409, 410, 503);

  private final String prefix;
  private final IntConsumer onUnexpectedStatus;
  private final BanWorkload bans;
  private final List<Clip> clips = new CopyOnWriteArrayList<>();
  private final AtomicInteger names = new AtomicInteger();
  private final Multiset<Action> confirmed = ConcurrentHashMultiset.create();
  private final Queue<String> leaks = new ConcurrentLinkedQueue<>();

  private enum Action {
    STATE_CHANGE,
    OWNER_CHANGE,
    DELETION,
    MERGE
  }

  /** How many of each were acknowledged. */
  record Totals(int stateChanges, int ownerChanges, int deletions, int merges, int bans) {}

  ModerationWorkload(String prefix, IntConsumer onUnexpectedStatus) {
    this.prefix = prefix;
    this.onUnexpectedStatus = onUnexpectedStatus;
    this.bans = new BanWorkload(prefix, onUnexpectedStatus);
    addClip();
  }

  /** Does one thing at random, mostly to one of the latest clips, which may be deleted by now. */
  void step(Client anyGateway, Random random) {
    Client gateway = anyGateway.withType("clip");
    int size = clips.size();
    Clip clip = clips.get(size - 1 - random.nextInt(Math.min(size, RECENT_CLIPS)));
    int dice = random.nextInt(100);
    if (dice < 40) {
      like(gateway, clip, random.nextInt(5) == 0);
    } else if (dice < 45) {
      comment(gateway, clip);
    } else if (dice < 48) {
      outcomeOf(gateway.add(clip.id(), "view", 1));
    } else if (dice < 85) {
      readAsStranger(gateway, clip, random.nextBoolean() ? "" : "/comments");
    } else if (dice < 91) {
      bans.step(gateway, random);
    } else if (dice < 92) {
      changeOwner(gateway, addClip(), random);
    } else {
      clip.moderate(() -> moderate(gateway, clip, random));
    }
  }

  private void moderate(Client gateway, Clip clip, Random random) {
    int dice = random.nextInt(16);
    if (dice < 8) {
      changeState(gateway, clip, STATES.get(random.nextInt(STATES.size())));
    } else if (dice < 13) {
      changeOwner(gateway, clip, random);
    } else if (dice < 14) {
      var shards = JsonObject.of("shards", 1 + random.nextInt(3));
      outcomeOf(gateway.admin("PUT", adminPath(clip) + "/shards", shards));
    } else if (clip.mayBeRemoved() && random.nextInt(3) > 0) {
      delete(gateway, clip);
    } else if (clip.mayBeRemoved()) {
      merge(gateway, clip);
    }
  }

  Clip addClip() {
    var clip = new Clip(prefix + names.incrementAndGet(), false);
    clips.add(clip);
    return clip;
  }

  void like(Client gateway, Clip clip, boolean thenUnlike) {
    String fan = prefix + clip.nextFan();
    ClientOutcome liked = judge(clip, UNWRITABLE, () -> gateway.react(clip.id(), "like", fan));
    clip.writes().put(fan, liked);
    if (thenUnlike && liked == ClientOutcome.CONFIRMED) {
      clip.writes()
          .put(
              fan,
              switch (judge(clip, UNWRITABLE, () -> gateway.unreact(clip.id(), "like", fan))) {
                case CONFIRMED -> ClientOutcome.REFUSED;
                case UNKNOWN -> ClientOutcome.UNKNOWN;
                case REFUSED -> ClientOutcome.CONFIRMED;
              });
    }
  }

  private void comment(Client gateway, Clip clip) {
    String text = "comment-" + names.incrementAndGet();
    String path = gateway.target(clip.id()) + "/comments?user=talker";
    Supplier<Reply> post = () -> gateway.call("POST", path, JsonObject.of("text", text));
    clip.writes().put(text, judge(clip, UNWRITABLE, post));
  }

  void readAsStranger(Client gateway, Clip clip, String part) {
    Client stranger = gateway.withBearer(null);
    judge(clip, UNREADABLE, () -> stranger.call("GET", gateway.target(clip.id()) + part));
  }

  /** Sends a request that must fail, or say that it is degraded, in these states of the clip. */
  private ClientOutcome judge(Clip clip, Set<String> forbidding, Supplier<Reply> request) {
    Clip.States before = clip.states();
    boolean forbidden = before.haveLongBeen(forbidding);
    Reply reply = request.get();
    ClientOutcome outcome = outcomeOf(reply);
    if (forbidden
        && before.equals(clip.states())
        && outcome == ClientOutcome.CONFIRMED
        && !reply.body().getBoolean("degraded", false)) {
      leaks.add(
          "%s %s got %s while %s"
              .formatted(reply.method(), reply.path(), reply.text(), before.possible()));
    }
    return outcome;
  }

  /** A clip that may be deleted is not opened, because that would free its id. */
  private void changeState(Client gateway, Clip clip, String state) {
    if (!state.equals("open") || !clip.states().possible().contains("deleted")) {
      var patch = JsonObject.of("state", state);
      count(Action.STATE_CHANGE, clip.changeState(state, () -> patch(gateway, clip, patch)));
    }
  }

  private void changeOwner(Client gateway, Clip clip, Random random) {
    var patch = JsonObject.of("owner", prefix + "owner-" + random.nextInt(OWNERS));
    count(Action.OWNER_CHANGE, patch(gateway, clip, patch));
  }

  private ClientOutcome patch(Client gateway, Clip clip, JsonObject fields) {
    return outcomeOf(gateway.call("PATCH", gateway.target(clip.id()) + "/metadata", fields));
  }

  private void delete(Client gateway, Clip clip) {
    String path = gateway.target(clip.id());
    count(
        Action.DELETION,
        clip.changeState("deleted", () -> outcomeOf(gateway.call("DELETE", path))));
  }

  private void merge(Client gateway, Clip clip) {
    Clip heir = clip.newHeir();
    clips.add(heir);
    var into = JsonObject.of("into", heir.id());
    String path = adminPath(clip) + "/merge";
    count(
        Action.MERGE,
        clip.changeState("deleted", () -> outcomeOf(gateway.admin("POST", path, into))));
  }

  private static String adminPath(Clip clip) {
    return "/admin/targets/clip/" + clip.id();
  }

  private ClientOutcome outcomeOf(Reply reply) {
    if (!EXPECTED_STATUSES.contains(reply.status())) {
      onUnexpectedStatus.accept(reply.status());
    }
    return ClientOutcome.of(reply);
  }

  private void count(Action action, ClientOutcome outcome) {
    confirmed.add(action, outcome == ClientOutcome.CONFIRMED ? 1 : 0);
  }

  BanWorkload bans() {
    return bans;
  }

  Totals totals() {
    return new Totals(
        confirmed.count(Action.STATE_CHANGE),
        confirmed.count(Action.OWNER_CHANGE),
        confirmed.count(Action.DELETION),
        confirmed.count(Action.MERGE),
        bans.confirmed());
  }

  /** The traffic must have stopped, and its backlog, jobs and rollups must be done. */
  void check(Deployment deployment, Violations violations) {
    leaks.forEach(violations::addLeak);
    var checker = new ModerationChecker(deployment.sql(), deployment.clients(), violations);
    checker.checkClips(clips);
    checker.checkRollups(prefix);
    bans.check(deployment.sql(), deployment.clients(), violations);
  }
}
