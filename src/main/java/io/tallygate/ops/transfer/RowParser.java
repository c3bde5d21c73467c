package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import io.tallygate.ops.transfer.ParsedRow.ParsedComment;
import io.tallygate.ops.transfer.ParsedRow.ParsedCount;
import io.tallygate.ops.transfer.ParsedRow.ParsedReaction;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses the rows of one file, and checks them against the declared counters. It throws {@link
 * BadRowException} for a row that cannot be stored.
 */
final class RowParser {
  private static final Pattern TOTAL = Pattern.compile("(?i)\\s*(grand |sub)?totals?:?\\s*");

  private final TypeRegistry types;
  private final List<String> typeNames;
  private final Map<Field, Map<String, String>> renamed;
  private final VerbatimCellParser verbatim;
  private final TimeParser times;
  private final ImportWarnings warnings;
  private final Set<String> typesSeen = new HashSet<>();

  RowParser(TypeRegistry types, ImportOptions options, ImportWarnings warnings) {
    this.types = types;
    this.typeNames = types.all().stream().map(TargetType::name).toList();
    this.renamed = options.values();
    this.verbatim = new VerbatimCellParser(options.encoding, warnings);
    this.times = new TimeParser(options, warnings);
    this.warnings = warnings;
  }

  /** Whether a spreadsheet added this row to sum up the others. Such a row has no time. */
  boolean isTotalsRow(CsvRow row) {
    if (!row.isFirstOrLast() || row.line().file().isExport() || !row.lacks(Field.AT)) {
      return false;
    }
    return isTotal(row.get(Field.ID))
        || (isTotal(row.get(Field.TYPE)) && match(name(row, Field.TYPE), typeNames) == null)
        || (row.get(Field.ID).isBlank() && row.cells().stream().anyMatch(RowParser::isTotal));
  }

  private static boolean isTotal(String cell) {
    return TOTAL.matcher(cell).matches();
  }

  ParsedReaction reaction(CsvRow row) {
    Counter counter = counter(row);
    if (counter.kind() != CounterKind.REACTION) {
      throw new BadRowException(
          "%s.%s is no reaction. Its totals belong in the counts file.",
          counter.type(), counter.name());
    }
    String id = verbatim.id(row, Field.ID);
    String user = verbatim.id(row, Field.USER_ID);
    if (row.lacks(Field.AT)) {
      warnings.add(Warning.NO_TIME, row.line());
      return new ParsedReaction(row.line(), counter, id, user, 0);
    }
    return new ParsedReaction(row.line(), counter, id, user, time(row));
  }

  /** Returns null for a row that is left out. */
  @Nullable ParsedCount count(CsvRow row) {
    Counter counter = counter(row);
    if (row.lacks(Field.VALUE)) {
      warnings.add(Warning.NO_VALUE, row.line());
      return null;
    }
    if (counter.kind() == CounterKind.ROLLUP) {
      warnings.add(Warning.ROLLUP_TOTAL, row.line());
      return null;
    }
    long value =
        CountParser.parse(row.get(Field.VALUE), row.header().format().getDelimiterString());
    if (value < 0 && counter.kind() != CounterKind.TALLY) {
      throw new BadRowException("The value is %s, and only a tally can be below zero.", value);
    }
    var count = new ParsedCount(row.line(), counter, verbatim.id(row, Field.ID), value);
    if (row.line().file().isOwnExport() || counter.kind() == CounterKind.COMMENTS) {
      warnings.add(
          row.line().file().isOwnExport() ? Warning.OWN_COUNT : Warning.COMMENT_TOTAL, row.line());
      return null;
    }
    return count;
  }

  ParsedComment comment(CsvRow row) {
    TargetType type = type(row);
    Counter counter = type.comments();
    if (counter == null) {
      throw new BadRowException("The type %s has no counter of comments.", type.name());
    }
    if (row.lacks(Field.AT)) {
      throw new BadRowException("The comment has no time in 'at'.");
    }
    boolean deleted = row.lacks(Field.USER_ID) && row.lacks(Field.TEXT);
    if (deleted) {
      warnings.add(Warning.DELETED_COMMENT, row.line());
    }
    boolean isReply = !row.lacks(Field.PARENT_ID) && !row.get(Field.PARENT_ID).isBlank();
    return new ParsedComment(
        row.line(),
        counter,
        verbatim.id(row, Field.ID),
        verbatim.id(row, Field.COMMENT_ID),
        isReply ? verbatim.id(row, Field.PARENT_ID) : null,
        deleted ? null : verbatim.id(row, Field.USER_ID),
        time(row),
        deleted ? null : verbatim.text(row));
  }

  private long time(CsvRow row) {
    return times.parse(row.get(Field.AT), row.line());
  }

  private TargetType type(CsvRow row) {
    String name = name(row, Field.TYPE);
    String declared = match(name, typeNames);
    if (declared == null) {
      throw new BadRowException(
          "The type is %s; the settings declare %s. To read it as one of them, use --value type:TEXT=NAME.",
          quote(name), typeNames);
    }
    if (typesSeen.add(declared)) {
      refuseRowsOwnKey(row, declared);
    }
    return requireNonNull(types.type(declared));
  }

  /** A table's {@code id} is usually its own key. No row can be read until that is settled. */
  private static void refuseRowsOwnKey(CsvRow row, String type) {
    ColumnMapping columns = row.header().columns();
    String other = columns.isChosen(Field.ID) ? null : columns.ignoredIdOf(type);
    if (other != null) {
      throw row.line()
          .error(
              "Both 'id' and %s could name the %s. Choose with --column id=%s or --column id=id."
                  .formatted(quote(other), type, other));
    }
  }

  private Counter counter(CsvRow row) {
    TargetType type = type(row);
    String name = name(row, Field.COUNTER);
    List<String> names = Lists.transform(type.counters(), Counter::name);
    String declared = match(name, names);
    if (declared == null) {
      throw new BadRowException(
          "The counter is %s; %s has %s. To read it as one of them, use --value counter:TEXT=NAME.",
          quote(name), type.name(), names);
    }
    return requireNonNull(type.counter(declared));
  }

  /** The name in a cell of the type or the counter, after {@code --value}. */
  private String name(CsvRow row, Field field) {
    String text = row.get(field).strip().substring(field == Field.TYPE && row.isEscaped() ? 1 : 0);
    Map<String, String> names = requireNonNull(renamed.get(field));
    String key = names.isEmpty() ? null : match(text, names.keySet());
    return key == null ? text : requireNonNull(names.get(key));
  }

  /** Finds the name itself, or else the only one that differs from it just in letter case. */
  private static @Nullable String match(String name, Collection<String> known) {
    if (known.contains(name)) {
      return name;
    }
    List<String> similar = known.stream().filter(name::equalsIgnoreCase).toList();
    return similar.size() == 1 ? similar.get(0) : null;
  }
}
