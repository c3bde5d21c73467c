package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Says which column of one file holds which field, given the names in its header. */
final class ColumnMapping {
  private static final CharMatcher PADDING =
      CharMatcher.whitespace().or(CharMatcher.anyOf("\"\uFEFF"));
  private static final Pattern WORD_BREAK = Pattern.compile("(?<=[a-z])[ _-](?=[a-z])");

  private final FileKind kind;
  private final ImportOptions options;
  private final List<String> names;
  private final List<String> keys;
  private final boolean padded;

  /** The columns that could hold each field. There must be at most one. */
  private final Map<Field, List<Integer>> candidates = new EnumMap<>(Field.class);

  private final Set<Field> chosen = EnumSet.noneOf(Field.class);

  ColumnMapping(List<String> header, FileKind kind, ImportOptions options) {
    this.kind = kind;
    this.options = options;
    this.names = header.stream().map(PADDING::trimFrom).toList();
    this.keys = names.stream().map(ColumnMapping::key).toList();
    this.padded =
        header.size() > 1 && header.stream().skip(1).allMatch(name -> name.startsWith(" "));
    options.columns().forEach(this::choose);
    List<Integer> free = unusedColumns();
    for (Field field : kind.fields()) {
      List<Integer> own = named(List.of(field.toString()), free);
      candidates.putIfAbsent(field, own.isEmpty() ? named(field.aliases(), free) : own);
    }
  }

  /** Makes names such as {@code User ID} and {@code userId} match {@code user_id}. */
  private static String key(String name) {
    return WORD_BREAK.matcher(name.strip().toLowerCase(Locale.ROOT)).replaceAll("");
  }

  private void choose(Field field, String header) {
    List<Integer> found = named(List.of(header), IntStream.range(0, keys.size()).boxed().toList());
    if (kind.fields().contains(field) && !found.isEmpty()) {
      // Its exact spelling tells a column from one that differs only in case or in word breaks.
      List<Integer> exact = found.stream().filter(at -> names.get(at).equals(header)).toList();
      candidates.put(field, exact.isEmpty() ? found : exact);
      chosen.add(field);
    }
  }

  private List<Integer> named(List<String> wanted, List<Integer> among) {
    List<String> wantedKeys = wanted.stream().map(ColumnMapping::key).toList();
    return among.stream().filter(at -> wantedKeys.contains(keys.get(at))).toList();
  }

  private List<Integer> unusedColumns() {
    return IntStream.range(0, names.size())
        .filter(at -> candidates.values().stream().noneMatch(columns -> columns.contains(at)))
        .boxed()
        .toList();
  }

  private List<Integer> columnsOf(Field field) {
    return candidates.getOrDefault(field, List.of());
  }

  List<String> names() {
    return names;
  }

  /** Whether the header has a space after every separator, so that the rows may have one too. */
  boolean isPadded() {
    return padded;
  }

  /** The required fields that have neither a column nor a default. */
  List<Field> missing() {
    return kind.fields().stream()
        .filter(field -> kind.requires(field) && columnsOf(field).isEmpty())
        .filter(field -> options.defaultFor(field) == null)
        .toList();
  }

  /** Names the field in a message, with the header that was asked for. */
  String wanted(Field field) {
    String header = options.columns().get(field);
    return header == null ? field.toString() : field + " (" + quote(header) + ")";
  }

  void requireUnambiguous(SourceLine header) {
    for (Field field : kind.fields()) {
      List<String> found = columnsOf(field).stream().map(at -> quote(names.get(at))).toList();
      if (found.size() > 1) {
        throw header.error(
            "The columns %s could each be %s. Rename one, or choose with --column %s=HEADER."
                .formatted(String.join(" and ", found), field, field));
      }
    }
  }

  /** Whether {@code --column} named the field's column. */
  boolean isChosen(Field field) {
    return chosen.contains(field);
  }

  /** The field's cell in a row. It is the default, or else empty, if the file lacks the column. */
  String cell(Field field, List<String> row) {
    List<Integer> columns = columnsOf(field);
    if (columns.isEmpty()) {
      String fallback = options.defaultFor(field);
      return fallback == null ? "" : fallback;
    }
    return columns.get(0) < row.size() ? row.get(columns.get(0)) : "";
  }

  List<String> ignored() {
    return unusedColumns().stream().map(names::get).filter(name -> !name.isEmpty()).toList();
  }

  /** Returns the ignored column that is named for the ids of this type, as {@code post_id} is. */
  @Nullable String ignoredIdOf(String type) {
    List<Integer> found = named(List.of(type + "_id", type + "id"), unusedColumns());
    return found.isEmpty() ? null : names.get(found.get(0));
  }

  /** Says where each field comes from. */
  List<String> describe() {
    var sources = new ArrayList<String>();
    for (Field field : kind.fields()) {
      String fallback = options.defaultFor(field);
      if (!columnsOf(field).isEmpty()) {
        sources.add(field + " from the column " + quote(names.get(columnsOf(field).get(0))));
      } else {
        sources.add(field + (fallback == null ? " is absent" : " is " + quote(fallback)));
      }
    }
    return sources;
  }
}
