package io.tallygate.api.auth;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** Who is calling, and so what the call may do. */
public sealed interface Caller {
  Caller ANONYMOUS = new Anonymous();
  Caller SERVICE = new Service();

  /** Returns the user that a request acts for, given the one that it names. */
  @Nullable String actingUser(@Nullable String named);

  /** Refuses a caller that may write nothing, before its request is looked at. */
  void checkMayWrite();

  /** Refuses a write to this counter that the caller may not make. */
  void checkMayWrite(Counter counter);

  /** Refuses an addition of this size. */
  void checkMayAdd(BigInteger delta);

  /** Refuses a caller that may not see who is behind this count. */
  void checkMayList(Counter counter);

  /** Refuses all but a service. {@code deed} completes "Only a service may". */
  void checkIsService(String deed);

  boolean maySee(Counter counter, String targetId);

  /** Has no credentials, and reads what is public. */
  record Anonymous() implements Caller {
    @Override
    public @Nullable String actingUser(@Nullable String named) {
      if (named != null) {
        throw ProblemException.unauthorized("Naming a user needs an Authorization: Bearer header.");
      }
      return null;
    }

    @Override
    public void checkMayWrite() {
      throw ProblemException.unauthorized("A write needs an Authorization: Bearer header.");
    }

    @Override
    public void checkMayWrite(Counter counter) {
      checkMayWrite();
    }

    @Override
    public void checkMayAdd(BigInteger delta) {
      checkMayWrite();
    }

    @Override
    public void checkMayList(Counter counter) {
      if (!counter.options().publicList()) {
        throw ProblemException.unauthorized(
            "The list of " + counter.name() + " needs a service key.");
      }
    }

    @Override
    public void checkIsService(String deed) {
      throw ProblemException.unauthorized("Only a service may " + deed + ": send its key.");
    }

    @Override
    public boolean maySee(Counter counter, String targetId) {
      return counter.options().read() == Readers.PUBLIC;
    }
  }

  /**
   * Has a valid token, and acts as its user within what each counter opens to users.
   *
   * @param address what the limit per address counts by
   */
  record User(String id, String address) implements Caller {
    @Override
    public String actingUser(@Nullable String named) {
      if (named != null && !named.equals(id)) {
        throw forbidden("A user's token cannot act for another user.");
      }
      return id;
    }

    @Override
    public void checkMayWrite() {}

    @Override
    public void checkMayWrite(Counter counter) {
      if (!counter.options().usersWrite()) {
        throw forbidden("Only a service may write to " + counter.name() + ".");
      }
    }

    @Override
    public void checkMayAdd(BigInteger delta) {
      if (!delta.equals(BigInteger.ONE)) {
        throw forbidden("A user may add only 1.");
      }
    }

    @Override
    public void checkMayList(Counter counter) {
      if (!counter.options().publicList()) {
        throw forbidden("Only a service may see the list of " + counter.name() + ".");
      }
    }

    @Override
    public void checkIsService(String deed) {
      throw forbidden("Only a service may " + deed + ".");
    }

    @Override
    public boolean maySee(Counter counter, String targetId) {
      Readers readers = counter.options().read();
      return readers == Readers.PUBLIC || (readers == Readers.OWNER && targetId.equals(id));
    }

    private static ProblemException forbidden(String detail) {
      return ProblemException.of(403, "forbidden", detail);
    }
  }

  /** A backend, which may do anything for any user. */
  record Service() implements Caller {
    @Override
    public @Nullable String actingUser(@Nullable String named) {
      return named == null ? null : Ids.check("user", named);
    }

    @Override
    public void checkMayWrite() {}

    @Override
    public void checkMayWrite(Counter counter) {}

    @Override
    public void checkMayAdd(BigInteger delta) {}

    @Override
    public void checkMayList(Counter counter) {}

    @Override
    public void checkIsService(String deed) {}

    @Override
    public boolean maySee(Counter counter, String targetId) {
      return true;
    }
  }
}
