package io.tallygate.chaos;

import io.tallygate.chaos.Write.Addition;
import io.tallygate.testing.Client;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** One client, which sends a request at a time: alone or in batches, some of them durable. */
final class Writer {
  private static final int MAX_REPEATS = 50;

  private final String name;
  private final Workload workload;
  private final Random random;
  private final int maxBatch;
  private List<Write> repeats = List.of();

  Writer(String name, Workload workload, long seed, int maxBatch) {
    this.name = name;
    this.workload = workload;
    this.random = new Random(seed);
    this.maxBatch = maxBatch;
  }

  /** Sends one request to one of these gateways, and returns the fates of its writes. */
  List<Fate> step(List<Client> gateways) {
    Client chosen = gateways.get(random.nextInt(gateways.size()));
    Client gateway = random.nextInt(10) == 0 ? chosen.durable() : chosen;
    if (random.nextBoolean()) {
      return List.of(workload.send(gateway, workload.mix(name, random, 1).get(0)));
    }
    var writes = new ArrayList<>(repeats);
    writes.addAll(workload.mix(name, random, 1 + random.nextInt(maxBatch)));
    List<Fate> fates = workload.send(gateway, writes);
    repeats =
        IntStream.range(0, writes.size())
            .filter(i -> deservesRepeat(writes.get(i), fates.get(i)))
            .limit(MAX_REPEATS)
            .mapToObj(writes::get)
            .toList();
    return fates;
  }

  /** A few confirmed additions are repeated too, as by a client that missed the reply. */
  private boolean deservesRepeat(Write write, Fate fate) {
    return write instanceof Addition addition
        && addition.key() != null
        && (fate != Fate.CONFIRMED || random.nextInt(10) == 0);
  }
}
