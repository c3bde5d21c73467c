package io.tallygate.model;

import com.google.common.base.Ascii;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What callers may do with a target. Stored data depends on the order of these. */
public enum TargetState {
  OPEN,
  /** It can be read, but no user can write to it. */
  LOCKED,
  /** Only services and its owner can tell that it exists. */
  HIDDEN,
  DELETED;

  /** The name in the API and in PostgreSQL. */
  public String word() {
    return Ascii.toLowerCase(name());
  }

  public static @Nullable TargetState ofWord(String word) {
    return Stream.of(values()).filter(each -> each.word().equals(word)).findAny().orElse(null);
  }
}
