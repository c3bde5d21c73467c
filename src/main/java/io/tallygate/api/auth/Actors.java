package io.tallygate.api.auth;

import io.tallygate.model.Actor;
import io.tallygate.model.Fingerprints;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import org.jspecify.annotations.Nullable;

/** Says whom a write acts as. Every write needs that, so this is also where a ban is enforced. */
public record Actors(Fingerprints fingerprints, BanList bans) {
  private static final Problem BANNED =
      Problem.of(403, "user_banned", "This user is banned, and cannot write.");

  /** {@code user} is the acting user, from {@link Caller#actingUser}. */
  public Actor of(Caller caller, @Nullable String user) {
    if (user == null) {
      return caller instanceof Caller.Anonymous ? Actor.VISITOR : Actor.NONE;
    }
    long fingerprint =
        caller instanceof Caller.User own ? own.fingerprint() : fingerprints.of(user);
    if (bans.contains(fingerprint)) {
      throw new ProblemException(BANNED);
    }
    return Actor.of(fingerprint);
  }
}
