package io.tallygate.api.auth;

import static io.tallygate.model.ProblemException.forbidden;
import static io.tallygate.model.ProblemException.quote;
import static io.tallygate.model.ProblemException.unauthorized;

import io.tallygate.config.NamedKey;
import io.tallygate.config.Right;
import io.tallygate.model.Actor;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.CounterOptions.Writers;
import io.tallygate.model.Ids;
import io.tallygate.model.Problem;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Request;
import io.tallygate.model.TargetAccess;
import io.tallygate.model.TargetState;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling, and the rules for what each kind of caller may do. A check that fails throws a
 * 401 for an anonymous caller, and a 403 for a user.
 */
public sealed interface Caller {

  /**
   * Has no credentials, reads what is public, and adds to the tallies that are open to anyone.
   *
   * @param address as for a {@link User}
   */
  record Anonymous(String address) implements Caller {}

  /**
   * Has a valid token, and acts as its user on the counters that are opened to users.
   *
   * @param fingerprint the id's, from {@link Fingerprints}
   * @param address a fingerprint of the client's address, or empty if the request has no use for
   *     one
   */
  record User(String id, long fingerprint, String address) implements Caller {}

  /** An app's backend, which may do anything for any user, as far as its key allows. */
  record Service(NamedKey key) implements Caller {
    /** The caller of {@code dev}, which asks for no key. */
    public static final Service UNRESTRICTED =
        new Service(NamedKey.of("dev", List.of(), EnumSet.allOf(Right.class)));

    public void checkMay(Right right) {
      if (!key.may(right)) {
        throw forbidden("The key " + key.name() + " may not " + right.word() + ".");
      }
    }

    public void checkCovers(String type) {
      if (!key.covers(type)) {
        throw forbidden("The key " + key.name() + " is not for the type " + quote(type) + ".");
      }
    }
  }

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
    Writers writers = counter.options().write();
    if (this instanceof Service service) {
      service.checkCovers(counter.type());
    } else if (writers != Writers.ANYONE) {
      checkMayWrite();
      if (writers == Writers.SERVICE) {
        throw forbidden("Only a service may write to " + counter.name() + ".");
      }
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

  /** Whether this is the user who owns the target. */
  default boolean owns(TargetType type, String id, TargetAccess access) {
    return this instanceof User user
        && (type.isUserType()
            ? user.id().equals(id)
            : access.isOwnedBy(Actor.of(user.fingerprint())));
  }

  /** Returns the target that was read, or else the problem that this caller gets in its place. */
  default Answer filter(Request.Read read, Answer answer) {
    if (!(answer instanceof TargetView view) || view.access().isListed()) {
      return answer;
    } else if (view.access().state() == TargetState.DELETED) {
      return Problem.TARGET_DELETED;
    }
    boolean maySee = this instanceof Service || owns(read.type(), read.id(), view.access());
    return maySee ? view : Problem.UNKNOWN_TARGET;
  }

  default boolean maySee(Counter counter, boolean ownsTarget) {
    Readers readers = counter.options().read();
    return readers == Readers.PUBLIC
        || (readers == Readers.OWNER && ownsTarget)
        || (this instanceof Service service && service.key().may(Right.READ));
  }

  private ProblemException denied(String toAnonymous, String toUser) {
    return this instanceof Anonymous ? unauthorized(toAnonymous) : forbidden(toUser);
  }
}
