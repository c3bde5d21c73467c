package io.tallygate.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A setting that cannot be used. The message is one line, names the setting and has no secret.
 *
 * <p>A parser gives only the reason, its caller adds the key and the value, and {@link
 * SettingsBinder} completes the key to a dotted path or the name of a variable.
 */
public final class SettingsException extends RuntimeException {
  private final String key;
  private final String complaint;

  public SettingsException(String message) {
    this("", message);
  }

  SettingsException(String key, String complaint) {
    super(CharMatcher.javaIsoControl().collapseFrom(key + complaint, ' '));
    this.key = key;
    this.complaint = complaint;
  }

  /** Quotes the value, unless it is a {@link Secret} or a URL with credentials. */
  static SettingsException invalid(String key, Object value, String reason) {
    String text = value instanceof Secret secret ? secret.reveal() : value.toString();
    boolean hidden = value instanceof Secret || text.matches("(?s).*//.*@.*");
    String quote = hidden ? "" : " is \"" + Ascii.truncate(text, 200, "...") + "\"";
    return new SettingsException(key, (text.isEmpty() ? " is missing" : quote) + ": " + reason);
  }

  static void require(boolean valid, String reason) {
    if (!valid) {
      throw new SettingsException(reason);
    }
  }

  static void require(boolean valid, String key, Object value, String reason) {
    if (!valid) {
      throw invalid(key, value, reason);
    }
  }

  /** Runs a parser of the value, and adds the key and the value to its error. */
  static <V, T> T parsing(String key, V value, Function<V, T> parser) {
    try {
      return parser.apply(value);
    } catch (SettingsException e) {
      throw invalid(key, value, String.valueOf(e.getMessage()));
    }
  }

  SettingsException withKey(UnaryOperator<String> change) {
    return new SettingsException(change.apply(key), complaint);
  }
}
