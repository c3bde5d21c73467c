package io.tallygate.ops.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the {@code import} command: its files, and how to read them. */
public final class ImportOptions {
  private static final Pattern COLUMN = Pattern.compile("(\\w+)=(.+)");
  private static final Pattern VALUE = Pattern.compile("(?i)(type|counter):(.*)=(.+)");

  @Option(
      names = "--reactions",
      paramLabel = "FILE",
      description = "Columns: type, id, counter, user_id, and maybe at. Repeat it for more files.")
  List<Path> reactions = new ArrayList<>();

  @Option(
      names = "--counts",
      paramLabel = "FILE",
      description = "Columns: type, id, counter, value.")
  @Nullable Path counts;

  @Option(
      names = "--comments",
      paramLabel = "FILE",
      description = "Columns: type, id, comment_id, user_id, text, at, and maybe parent_id.")
  @Nullable Path comments;

  @Option(names = "--type", paramLabel = "NAME", description = "For files with no such column.")
  private @Nullable String type;

  @Option(names = "--counter", paramLabel = "NAME", description = "For files with no such column.")
  private @Nullable String counter;

  @Option(
      names = "--column",
      paramLabel = "FIELD=HEADER",
      description = "Takes a field from a column of another name, as in id=post_id. Repeatable.")
  private List<String> columns = new ArrayList<>();

  @Option(
      names = "--value",
      paramLabel = "FIELD:TEXT=NAME",
      description = "Reads a type or counter as a declared name, as in counter:1=like. Repeatable.")
  private List<String> values = new ArrayList<>();

  @Option(
      names = "--date-order",
      paramLabel = "dmy|mdy",
      description = "Of dates such as 2/08/2016, which are refused without it.")
  TimeParser.@Nullable DateOrder dateOrder;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "Of times with no offset, such as Europe/Paris. Default: UTC.")
  @Nullable ZoneId zone;

  @Option(names = "--encoding", description = "Of files with no byte-order mark. Default: UTF-8.")
  Charset encoding = UTF_8;

  @Option(
      names = "--skip-bad",
      paramLabel = "FILE",
      description = "Stores the good rows, and writes the others here with their reasons.")
  @Nullable Path skipBad;

  @Option(
      names = "--rate",
      paramLabel = "ROWS",
      description = "The most rows to store in a second.")
  long rate = Long.MAX_VALUE;

  /** Throws {@link IllegalArgumentException} if the options do not make sense. */
  public void validate() {
    require(!files().isEmpty(), "Give --reactions, --counts or --comments.");
    require(rate > 0, "--rate must be at least 1.");
    require(
        files().stream().filter(InputFile::isStandardInput).count() <= 1,
        "Only one file can be '-', the standard input.");
    columns();
    values();
  }

  List<Path> files() {
    return Stream.concat(reactions.stream(), Stream.of(counts, comments).filter(Objects::nonNull))
        .toList();
  }

  List<FileKind> kinds() {
    return Arrays.stream(FileKind.values()).filter(this::hasFileOf).toList();
  }

  private boolean hasFileOf(FileKind kind) {
    return switch (kind) {
      case REACTIONS -> !reactions.isEmpty();
      case COUNTS -> counts != null;
      case COMMENTS -> comments != null;
    };
  }

  /** The field's value in files that have no column for it. */
  @Nullable String defaultFor(Field field) {
    return switch (field) {
      case TYPE -> type;
      case COUNTER -> counter;
      default -> null;
    };
  }

  /** The headers that {@code --column} names. */
  Map<Field, String> columns() {
    var headers = new EnumMap<Field, String>(Field.class);
    for (String option : columns) {
      Matcher parts = COLUMN.matcher(option);
      require(parts.matches(), "--column " + option + " is not of the form id=post_id.");
      Field field = field(parts.group(1));
      require(headers.put(field, parts.group(2)) == null, "--column gives " + field + " twice.");
    }
    return headers;
  }

  /** The declared name that {@code --value} gives to each text of a field. */
  Map<Field, Map<String, String>> values() {
    Map<Field, Map<String, String>> names =
        Map.of(Field.TYPE, new HashMap<>(), Field.COUNTER, new HashMap<>());
    for (String option : values) {
      Matcher parts = VALUE.matcher(option);
      require(
          parts.matches(),
          "--value " + option + " is not of the form counter:1=like or type:Article=post.");
      Map<String, String> ofField = Objects.requireNonNull(names.get(field(parts.group(1))));
      require(
          ofField.put(parts.group(2).strip(), parts.group(3).strip()) == null,
          "--value gives '" + parts.group(2) + "' twice.");
    }
    return names;
  }

  private static Field field(String name) {
    return Enums.getIfPresent(Field.class, Ascii.toUpperCase(name))
        .toJavaUtil()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    name + " is not one of the fields " + Arrays.toString(Field.values()) + "."));
  }

  private static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
