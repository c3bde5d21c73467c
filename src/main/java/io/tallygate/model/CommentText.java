package io.tallygate.model;

/** The rule for the text of a comment. */
public final class CommentText {
  private static final int MAX_CODE_POINTS = 10_000;

  private CommentText() {}

  /** Returns the text unchanged, or throws a {@link ProblemException}. */
  public static String check(String text) {
    int length = text.codePointCount(0, text.length());
    if (length < 1 || length > MAX_CODE_POINTS) {
      throw invalid("has " + length + " code points; expected 1 to " + MAX_CODE_POINTS);
    }
    if (text.codePoints().anyMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)) {
      throw invalid("has a NUL or a lone surrogate, which cannot be stored");
    }
    return text;
  }

  private static ProblemException invalid(String fault) {
    return ProblemException.badRequest("invalid_field", "'text' " + fault + ".");
  }
}
