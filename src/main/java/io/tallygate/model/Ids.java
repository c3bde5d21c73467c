package io.tallygate.model;

import com.google.common.base.Utf8;

/** The rule for the ids of targets and users, and for idempotency keys. */
public final class Ids {
  private static final int MAX_BYTES = 200;

  private Ids() {}

  /**
   * Returns the id unchanged, or throws a {@link ProblemException}.
   *
   * @param what what to call the id in the error message, such as {@code user}
   */
  public static String check(String what, String id) {
    int bytes = encodedLength(what, id);
    if (bytes < 1 || bytes > MAX_BYTES) {
      throw invalid(what, "has " + bytes + " bytes of UTF-8; expected 1 to " + MAX_BYTES);
    }
    for (int i = 0; i < id.length(); i++) {
      if (Character.isISOControl(id.charAt(i))) {
        throw invalid(what, "has a control character");
      }
    }
    if (id.equals(".") || id.equals("..")) {
      throw invalid(what, "is '" + id + "', which a URL cannot carry");
    }
    return id;
  }

  private static int encodedLength(String what, String id) {
    try {
      return Utf8.encodedLength(id);
    } catch (IllegalArgumentException e) {
      throw invalid(what, "has a lone surrogate, which UTF-8 cannot hold");
    }
  }

  private static ProblemException invalid(String what, String fault) {
    return ProblemException.badRequest("invalid_id", "The " + what + " " + fault + ".");
  }
}
