package io.tallygate.platform.http;

import com.google.common.primitives.Ints;
import io.tallygate.model.ProblemException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters after the {@code ?}. A value is decoded only when it is asked for. */
public final class Query {

  private static final int NONE = -1;

  private final String raw;

  private Query(String raw) {
    this.raw = raw;
  }

  static Query parse(@Nullable String raw) {
    return new Query(raw == null ? "" : raw);
  }

  /** Returns the value of a parameter that may be given at most once. */
  public @Nullable String get(String name) {
    int pair = find(name, 0);
    if (pair == NONE) {
      return null;
    }
    if (find(name, endOf(pair) + 1) != NONE) {
      throw ProblemException.of(
          400, "invalid_parameter", "?" + name + "= is given more than once.");
    }
    return valueOf(pair, name);
  }

  /** Returns a parameter that is a whole number from 1 to {@code most}. */
  public int number(String name, int ifAbsent, int most) {
    String text = get(name);
    if (text == null) {
      return ifAbsent;
    }
    Integer number = Ints.tryParse(text);
    if (number == null || number < 1 || number > most) {
      throw ProblemException.of(
          400,
          "invalid_parameter",
          "?" + name + "= is " + ProblemException.quote(text) + "; expected 1 to " + most + ".");
    }
    return number;
  }

  public List<String> all(String name) {
    var values = new ArrayList<String>();
    for (int pair = find(name, 0); pair != NONE; pair = find(name, endOf(pair) + 1)) {
      values.add(valueOf(pair, name));
    }
    return values;
  }

  public boolean hasOnly(String name) {
    for (int pair = 0; pair < raw.length(); pair = endOf(pair) + 1) {
      if (endOf(pair) > pair && !isNamed(pair, name)) {
        return false;
      }
    }
    return true;
  }

  /**
   * A pair goes by the position where it starts. Returns the first of that name from this one on.
   */
  private int find(String name, int from) {
    for (int pair = raw.indexOf(name, from); pair >= 0; pair = raw.indexOf(name, pair + 1)) {
      if ((pair == 0 || raw.charAt(pair - 1) == '&') && isNamed(pair, name)) {
        return pair;
      }
    }
    return NONE;
  }

  private int endOf(int pair) {
    int end = raw.indexOf('&', pair);
    return end < 0 ? raw.length() : end;
  }

  private boolean isNamed(int pair, String name) {
    int after = pair + name.length();
    return raw.startsWith(name, pair)
        && (after == raw.length() || raw.charAt(after) == '=' || raw.charAt(after) == '&');
  }

  private String valueOf(int pair, String name) {
    int end = endOf(pair);
    return Decoding.queryValue(raw.substring(Math.min(pair + name.length() + 1, end), end));
  }
}
