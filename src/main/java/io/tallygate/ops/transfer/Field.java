package io.tallygate.ops.transfer;

import com.google.common.base.Ascii;
import java.util.List;

/** What a column of an imported or exported file can hold. */
enum Field {
  TYPE,
  ID,
  COUNTER,
  COMMENT_ID,
  PARENT_ID,
  USER_ID("user"),
  AT("created_at", "timestamp"),
  VALUE,
  TEXT;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> aliases;

  Field(String... aliases) {
    this.aliases = List.of(aliases);
  }

  /** Other names of its column, which count only if no column has the field's own name. */
  List<String> aliases() {
    return aliases;
  }

  /** Whether it holds an id or a text that callers chose, and that must be kept exactly. */
  boolean isVerbatim() {
    return this == ID || this == COMMENT_ID || this == PARENT_ID || this == USER_ID || this == TEXT;
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
