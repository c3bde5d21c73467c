package io.tallygate.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * One setting as the operator wrote it, and the ways to read it.
 *
 * @param name a variable, or a dotted path in the file
 * @param text empty if the setting was not given
 */
record Value(String name, String text, boolean secret) {
  private static final CharMatcher BYTE_ORDER_MARK = CharMatcher.is('\uFEFF');
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?([a-z]+)");
  private static final Map<String, Duration> UNITS =
      Map.of(
          "ms", Duration.ofMillis(1),
          "s", Duration.ofSeconds(1),
          "m", Duration.ofMinutes(1),
          "h", Duration.ofHours(1),
          "d", Duration.ofDays(1));

  static Value of(String name, String text) {
    return new Value(name, text.strip(), false);
  }

  Value asSecret() {
    return new Value(name, text, true);
  }

  boolean isGiven() {
    return !text.isEmpty();
  }

  Value or(Value fallback) {
    return isGiven() ? this : fallback;
  }

  Value orElse(String defaultText) {
    return or(new Value(name, defaultText, secret));
  }

  boolean is(String word) {
    return Ascii.equalsIgnoreCase(text, word);
  }

  /** Splits a comma-separated list. */
  List<Value> items() {
    var items = Splitter.on(',').trimResults().omitEmptyStrings().splitToStream(text);
    return items.map(item -> new Value(name, item, secret)).toList();
  }

  int number(int least, int most) {
    Integer number = Ints.tryParse(text);
    if (number == null || number < least || number > most) {
      throw invalid("expected a whole number from " + least + " to " + most);
    }
    return number;
  }

  /** Reads a boolean, which is false unless given. */
  boolean flag() {
    return switch (Ascii.toLowerCase(text)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off", "" -> false;
      default -> throw invalid("expected true or false");
    };
  }

  <E extends Enum<E>> E oneOf(Class<E> choices) {
    for (E choice : choices.getEnumConstants()) {
      if (is(choice.name())) {
        return choice;
      }
    }
    var names = Arrays.stream(choices.getEnumConstants()).map(c -> Ascii.toLowerCase(c.name()));
    throw invalid("expected one of " + names.collect(joining(", ")));
  }

  Duration duration(String least, String most) {
    Duration duration = duration();
    if (duration.compareTo(of(name, least).duration()) < 0
        || duration.compareTo(of(name, most).duration()) > 0) {
      throw invalid("expected a duration from " + least + " to " + most);
    }
    return duration;
  }

  private Duration duration() {
    var parts = DURATION.matcher(is("0") ? "0s" : text);
    Duration unit = parts.matches() ? UNITS.get(parts.group(2)) : null;
    if (unit == null) {
      throw invalid("expected a whole number with a unit (ms, s, m, h or d), such as 30s");
    }
    return unit.multipliedBy(Long.parseLong(parts.group(1)));
  }

  LocalTime timeOfDay() {
    try {
      return LocalTime.parse(text, DateTimeFormatter.ofPattern("H:mm[:ss]"));
    } catch (DateTimeParseException e) {
      throw invalid("expected a UTC time of day, such as 03:00, or off");
    }
  }

  HostAndPort address() {
    return Addresses.parse(text)
        .filter(HostAndPort::hasPort)
        .orElseThrow(() -> invalid("expected host:port, such as 0.0.0.0:8080 or [::1]:8080"));
  }

  URI webUrl() {
    String expected = "expected an https:// or http:// URL with no user or password";
    try {
      var uri = new URI(text);
      String authority = requireNonNullElse(uri.getRawAuthority(), "");
      if (authority.contains("@")) {
        throw asSecret().invalid(expected);
      }
      if (authority.isEmpty()
          || !("https".equals(uri.getScheme()) || "http".equals(uri.getScheme()))) {
        throw invalid(expected);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw invalid(expected);
    }
  }

  Path readableFile() {
    try {
      Path file = Path.of(text);
      if (!Files.isReadable(file) || Files.isDirectory(file)) {
        throw invalid("there is no readable file at that path");
      }
      return file;
    } catch (InvalidPathException e) {
      throw invalid("that is not a path");
    }
  }

  /** Reads the file that the setting names. */
  String fileContent() {
    try {
      return BYTE_ORDER_MARK.trimLeadingFrom(Files.readString(readableFile()));
    } catch (IOException e) {
      throw invalid("the file cannot be read as UTF-8 text");
    }
  }

  /** The reason must not quote a secret's text. */
  SettingsException invalid(String reason) {
    return new SettingsException(this + ": " + reason);
  }

  @Override
  public String toString() {
    if (!isGiven()) {
      return name + " is missing";
    }
    return secret ? name : name + " is \"" + Ascii.truncate(text, 200, "...") + "\"";
  }
}
