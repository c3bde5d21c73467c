package io.tallygate.platform.http;

import static io.tallygate.model.ProblemException.quote;

import com.google.common.base.Strings;
import com.google.common.primitives.Ints;
import io.tallygate.model.ProblemException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters after the {@code ?}. Vert.x's own would not do: it decodes invalid UTF-8 without
 * complaint, ignores the case of names, and drops the parameters past a limit.
 */
public final class QueryParams {
  /** The query with an ampersand at each end, so that every parameter lies between two. */
  private final String raw;

  QueryParams(@Nullable String raw) {
    this.raw = "&" + Strings.nullToEmpty(raw) + "&";
  }

  /** Returns the value of a parameter that may be given at most once. */
  public @Nullable String get(String name) {
    List<String> values = all(name);
    if (values.size() > 1) {
      throw invalid(name, "is given more than once");
    }
    return values.isEmpty() ? null : values.get(0);
  }

  /** Returns a parameter that is a whole number from 1 to {@code max}. */
  public int number(String name, int ifAbsent, int max) {
    String text = get(name);
    if (text == null) {
      return ifAbsent;
    }
    Integer number = Ints.tryParse(text);
    if (number == null || number < 1 || number > max) {
      throw invalid(name, "is " + quote(text) + "; expected 1 to " + max);
    }
    return number;
  }

  public List<String> all(String name) {
    var values = new ArrayList<String>();
    String start = "&" + name;
    for (int at = raw.indexOf(start); at >= 0; at = raw.indexOf(start, at + 1)) {
      int afterName = at + start.length();
      if (raw.charAt(afterName) == '=') {
        values.add(
            StrictDecoder.queryValue(raw.substring(afterName + 1, raw.indexOf('&', afterName))));
      } else if (raw.charAt(afterName) == '&') {
        values.add("");
      }
    }
    return values;
  }

  public boolean hasOnly(String name) {
    return Stream.of(raw.split("&"))
        .allMatch(pair -> pair.isEmpty() || pair.equals(name) || pair.startsWith(name + "="));
  }

  private static ProblemException invalid(String name, String fault) {
    return ProblemException.badRequest("invalid_parameter", "?" + name + "= " + fault + ".");
  }
}
