package io.tallygate.counters.store;

import java.util.UUID;

/**
 * Identifies the database that a gateway stores into.
 *
 * @param deployment the same for a database, its standbys and everything restored from its backups
 * @param instance tells those apart. It also changes at a plain restart, which looks just like a
 *     restart on an older copy of the files.
 */
public record DatabaseIdentity(UUID deployment, String instance) {

  /** The name under which Redis records the owner of a partition. */
  public String name() {
    return deployment + "/" + instance;
  }

  public boolean isSameDeploymentAs(String otherName) {
    return otherName.startsWith(deployment + "/");
  }
}
