package io.tallygate.config;

import static io.tallygate.config.SettingsException.require;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Defaults;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the text of a setting into a value. An error gives the reason but never the text. */
final class ValueParsers {
  private static final Map<Class<?>, BiFunction<String, Setting, Object>> PARSERS =
      Map.of(
          String.class,
          (text, setting) -> word(text, setting.oneOf()),
          Secret.class,
          (text, setting) -> new Secret(text),
          boolean.class,
          (text, setting) -> flag(text),
          int.class,
          (text, setting) -> number(text, setting.min(), setting.max()),
          Duration.class,
          (text, setting) -> duration(text, setting.min(), setting.max()),
          HostAndPort.class,
          (text, setting) -> address(text),
          CidrRange.class,
          (text, setting) -> CidrRange.parse(text),
          ZoneId.class,
          (text, setting) -> zone(text),
          URI.class,
          (text, setting) -> webUrl(text));

  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?([a-z]+)");
  private static final Map<String, Long> UNIT_MILLIS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private ValueParsers() {}

  static boolean supports(Class<?> type) {
    return type.isEnum() || PARSERS.containsKey(type);
  }

  static Object parse(Class<?> type, String text, Setting setting) {
    var parser = PARSERS.get(type);
    return parser == null ? enumConstant(type, text) : parser.apply(text, setting);
  }

  static @Nullable Object emptyValue(Class<?> type) {
    Map<Class<?>, Object> empty = Map.of(String.class, "", Secret.class, Secret.NONE);
    return empty.getOrDefault(type, Defaults.defaultValue(type));
  }

  static <E> E enumConstant(Class<E> type, String text) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> Ascii.equalsIgnoreCase(constant.toString(), text))
        .findFirst()
        .orElseThrow(() -> new SettingsException(expected(type)));
  }

  static String expected(Class<?> enumType) {
    var words = Arrays.stream(enumType.getEnumConstants()).map(Object::toString).toList();
    return "expected one of " + Ascii.toLowerCase(String.join(", ", words));
  }

  private static String word(String text, String oneOf) {
    boolean valid = oneOf.isEmpty() || List.of(oneOf.split(", ")).contains(text);
    require(valid, "expected one of " + oneOf);
    return text;
  }

  private static boolean flag(String text) {
    return switch (Ascii.toLowerCase(text)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw new SettingsException("expected true or false");
    };
  }

  private static int number(String text, String min, String max) {
    Integer number = Ints.tryParse(text);
    if (number == null || number < Integer.parseInt(min) || number > Integer.parseInt(max)) {
      throw new SettingsException("expected a whole number from " + min + " to " + max);
    }
    return number;
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text);
    } catch (DateTimeException e) {
      throw new SettingsException("expected a time zone, such as Europe/Berlin or +05:30");
    }
  }

  private static Duration duration(String text, String min, String max) {
    long millis = millis(text);
    boolean inRange = millis >= millis(min) && millis <= millis(max);
    require(inRange, "expected a duration from " + min + " to " + max);
    return Duration.ofMillis(millis);
  }

  private static long millis(String duration) {
    var parts = DURATION.matcher(duration.equals("0") ? "0s" : duration);
    long unit = parts.matches() ? UNIT_MILLIS.getOrDefault(parts.group(2), 0L) : 0;
    require(unit > 0, "expected a whole number with a unit (ms, s, m, h or d), such as 30s");
    return unit * Long.parseLong(parts.group(1));
  }

  private static HostAndPort address(String text) {
    String expected = "expected host:port, such as 0.0.0.0:8080 or [::1]:8080";
    return HostAndPortParser.parse(text)
        .filter(HostAndPort::hasPort)
        .orElseThrow(() -> new SettingsException(expected));
  }

  static URI webUrl(String text) {
    String expected = "expected an https:// or http:// URL with no user or password";
    require(text.matches("https?://[^/?#@]+([/?#].*)?"), expected);
    try {
      return new URI(text);
    } catch (URISyntaxException e) {
      throw new SettingsException(expected);
    }
  }

  static Path readableFile(String path) {
    try {
      Path file = Path.of(path);
      boolean readable = Files.isReadable(file) && !Files.isDirectory(file);
      require(readable, "there is no readable file at that path");
      return file;
    } catch (InvalidPathException e) {
      throw new SettingsException("that is not a path");
    }
  }

  static @Nullable Path optionalFile(String key, String path) {
    return path.isEmpty() ? null : SettingsException.parsing(key, path, ValueParsers::readableFile);
  }

  /** Drops the byte order mark that some editors write. */
  static String fileContent(String path) {
    try {
      return CharMatcher.is('\uFEFF').trimLeadingFrom(Files.readString(readableFile(path)));
    } catch (IOException e) {
      throw new SettingsException("the file cannot be read as UTF-8 text");
    }
  }
}
