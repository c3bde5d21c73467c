package io.tallygate.chaos;

import io.tallygate.chaos.Write.Increment;
import io.tallygate.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * One client that sends a request at a time. A request is a single write or a batch, and some are
 * durable.
 */
final class RandomWriter {
  private static final int MAX_REPEATS = 50;

  private final String name;
  private final Workload workload;
  private final Random random;
  private final int maxBatch;
  private List<Write> repeats = List.of();

  RandomWriter(String name, Workload workload, long seed, int maxBatch) {
    this.name = name;
    this.workload = workload;
    this.random = new Random(seed);
    this.maxBatch = maxBatch;
  }

  /** Sends one request to one of these gateways, and returns the outcomes of its writes. */
  List<ClientOutcome> step(List<Client> gateways) {
    Client chosen = gateways.get(random.nextInt(gateways.size()));
    Client gateway = random.nextInt(10) == 0 ? chosen.durable() : chosen;
    if (random.nextBoolean()) {
      return List.of(workload.send(gateway, workload.mix(name, random, 1).get(0)));
    }
    var writes = new ArrayList<>(repeats);
    writes.addAll(workload.mix(name, random, 1 + random.nextInt(maxBatch)));
    List<ClientOutcome> outcomes = workload.send(gateway, writes);
    repeats =
        IntStream.range(0, writes.size())
            .filter(i -> shouldRepeat(writes.get(i), outcomes.get(i)))
            .limit(MAX_REPEATS)
            .mapToObj(writes::get)
            .toList();
    return outcomes;
  }

  /**
   * Keyed increments are repeated if they were not confirmed. A few confirmed ones are repeated
   * too, as by a client that missed the reply.
   */
  private boolean shouldRepeat(Write write, ClientOutcome outcome) {
    return write instanceof Increment increment
        && increment.key() != null
        && (outcome != ClientOutcome.CONFIRMED || random.nextInt(10) == 0);
  }
}
