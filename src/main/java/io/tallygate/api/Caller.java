package io.tallygate.api;

import io.tallygate.http.Refusal;
import io.tallygate.model.Counter;
import io.tallygate.model.Options.Readers;
import org.jspecify.annotations.Nullable;

/** Who is calling, and so what the call may do. */
sealed interface Caller {
  Caller ANONYMOUS = new Anonymous();
  Caller SERVICE = new Service();

  /** Returns the user that a request acts for, given the one that it names. */
  @Nullable String actingUser(@Nullable String named);

  /** Refuses a caller that may write nothing, before its request is looked at. */
  void checkMayWrite();

  boolean maySee(Counter counter, String targetId);

  /** Has no credentials, and reads what is public. */
  record Anonymous() implements Caller {
    @Override
    public @Nullable String actingUser(@Nullable String named) {
      if (named != null) {
        throw Refusal.unauthorized("Naming a user needs an Authorization: Bearer header.");
      }
      return null;
    }

    @Override
    public void checkMayWrite() {
      throw Refusal.unauthorized("A write needs an Authorization: Bearer header.");
    }

    @Override
    public boolean maySee(Counter counter, String targetId) {
      return counter.options().read() == Readers.PUBLIC;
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
    public boolean maySee(Counter counter, String targetId) {
      return true;
    }
  }
}
