package io.tallygate.http;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parameters after the {@code ?}. A value is decoded only when it is asked for. */
public final class Query {

  private static final Query EMPTY = new Query(List.of());

  private final List<String> pairs;

  private Query(List<String> pairs) {
    this.pairs = pairs;
  }

  static Query parse(@Nullable String raw) {
    return raw == null ? EMPTY : new Query(Arrays.asList(raw.split("&", -1)));
  }

  /** Returns the value of a parameter that may be given at most once. */
  public @Nullable String get(String name) {
    String value = null;
    for (String pair : pairs) {
      if (isNamed(pair, name)) {
        if (value != null) {
          throw Refusal.of(400, "invalid_parameter", "?" + name + "= is given more than once.");
        }
        value = valueOf(pair, name);
      }
    }
    return value;
  }

  /** Returns a parameter that is a whole number from 1 to {@code most}. */
  public int number(String name, int ifAbsent, int most) {
    String text = get(name);
    if (text == null) {
      return ifAbsent;
    }
    Integer number = Ints.tryParse(text);
    if (number == null || number < 1 || number > most) {
      throw Refusal.of(
          400,
          "invalid_parameter",
          "?" + name + "= is " + Refusal.quote(text) + "; expected 1 to " + most + ".");
    }
    return number;
  }

  public List<String> all(String name) {
    var values = new ArrayList<String>(pairs.size());
    for (String pair : pairs) {
      if (isNamed(pair, name)) {
        values.add(valueOf(pair, name));
      }
    }
    return values;
  }

  public boolean hasOnly(String name) {
    return pairs.stream().allMatch(pair -> pair.isEmpty() || isNamed(pair, name));
  }

  private static boolean isNamed(String pair, String name) {
    return pair.startsWith(name)
        && (pair.length() == name.length() || pair.charAt(name.length()) == '=');
  }

  private static String valueOf(String pair, String name) {
    return Decoding.queryValue(pair.substring(Math.min(name.length() + 1, pair.length())));
  }
}
