package io.tallygate.api.auth;

import static io.tallygate.model.ProblemException.forbidden;
import static io.tallygate.model.ProblemException.unauthorized;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling, and the rules for what each kind of caller may do. A check that fails throws a
 * 401 for an anonymous caller, and a 403 for a user.
 */
public sealed interface Caller {

  /** Has no credentials, and reads what is public. */
  record Anonymous() implements Caller {}

  /**
   * Has a valid token, and acts as its user on the counters that are opened to users.
   *
   * @param address the key of the rate limit per address
   */
  record User(String id, String address) implements Caller {}

  /** An app's backend, which may do anything for any user. */
  record Service() implements Caller {}

  /** Returns the user that a request acts for, given the one that it names. */
  default @Nullable String actingUser(@Nullable String named) {
    if (this instanceof Service) {
      return named == null ? null : Ids.check("user", named);
    }
    String own = this instanceof User user ? user.id() : null;
    if (named != null && !named.equals(own)) {
      throw denied(
          "Naming a user needs an Authorization: Bearer header.",
          "A user's token cannot act for another user.");
    }
    return own;
  }

  default void checkMayWrite() {
    if (this instanceof Anonymous) {
      throw unauthorized("A write needs an Authorization: Bearer header.");
    }
  }

  default void checkMayWrite(Counter counter) {
    checkMayWrite();
    if (!(this instanceof Service) && !counter.options().usersWrite()) {
      throw forbidden("Only a service may write to " + counter.name() + ".");
    }
  }

  default void checkMayAdd(Counter counter, BigInteger delta) {
    checkMayWrite(counter);
    if (!(this instanceof Service) && !delta.equals(BigInteger.ONE)) {
      throw forbidden("A user may add only 1.");
    }
  }

  /** Checks that the caller may see who is behind this count. */
  default void checkMayList(Counter counter) {
    if (!(this instanceof Service) && !counter.options().publicList()) {
      throw denied(
          "The list of " + counter.name() + " needs a service key.",
          "Only a service may see the list of " + counter.name() + ".");
    }
  }

  /** {@code action} completes the sentence "Only a service may". */
  default void checkIsService(String action) {
    if (!(this instanceof Service)) {
      String rule = "Only a service may " + action;
      throw denied(rule + ": send its key.", rule + ".");
    }
  }

  default boolean maySee(Counter counter, String targetId) {
    Readers readers = counter.options().read();
    return this instanceof Service
        || readers == Readers.PUBLIC
        || (readers == Readers.OWNER && this instanceof User user && user.id().equals(targetId));
  }

  private ProblemException denied(String toAnonymous, String toUser) {
    return this instanceof Anonymous ? unauthorized(toAnonymous) : forbidden(toUser);
  }
}
