package io.tallygate.counters.store;

import java.util.UUID;

/**
 * Which database a gateway stores into.
 *
 * @param deployment the same for a database, its standbys and everything restored from its backups
 * @param instance tells those apart. It also changes at a plain restart, which cannot be told from
 *     a restart on an older copy of the files.
 */
public record DatabaseIdentity(UUID deployment, String instance) {

  /** As a partition in Redis names its owner. */
  public String name() {
    return deployment + "/" + instance;
  }

  public boolean isSameDeploymentAs(String otherName) {
    return otherName.startsWith(deployment + "/");
  }
}
