package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;

import com.google.common.collect.Lists;
import io.tallygate.model.Change;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.Ids;
import io.tallygate.model.ProblemException;
import io.tallygate.model.Target;
import io.tallygate.model.TargetType;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.transfer.CsvReader.Row;
import io.tallygate.ops.transfer.ImportWarnings.Warning;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Parses the rows of both kinds of file, and checks them against the declared counters. */
final class RowParser {
  private static final int TYPE = 0;
  private static final int ID = 1;
  private static final int COUNTER = 2;
  private static final int USER = 3;
  private static final int VALUE = 3;
  private static final int AT = 4;

  private final TypeRegistry types;
  private final Charset encoding;
  private final CsvValueParser values;
  private final ImportWarnings warnings;

  RowParser(TypeRegistry types, Importer.Files files, ImportWarnings warnings) {
    this.types = types;
    this.encoding = files.encoding();
    this.values = new CsvValueParser(files.zone(), warnings);
    this.warnings = warnings;
  }

  /** A row of a reactions file. */
  record ParsedReaction(SourceLine line, Change.ReactionChange tap) {}

  /** A row of a counts file. */
  record ParsedCount(SourceLine line, Counter counter, String id, long value) {}

  void reactions(Path file, Consumer<ParsedReaction> each) {
    var columns = List.of("type", "id", "counter", "user_id");
    new CsvReader(file, encoding).read(columns, List.of("at"), row -> each.accept(reaction(row)));
  }

  void counts(Path file, Consumer<ParsedCount> each) {
    var columns = List.of("type", "id", "counter", "value");
    new CsvReader(file, encoding).read(columns, List.of(), row -> unlessComments(total(row), each));
  }

  /** A count of comments is skipped, because it must equal the number of stored comments. */
  private void unlessComments(ParsedCount total, Consumer<ParsedCount> each) {
    if (total.counter().kind() == CounterKind.COMMENTS) {
      warnings.add(Warning.COMMENTS, total.line());
    } else {
      each.accept(total);
    }
  }

  private ParsedReaction reaction(Row row) {
    Counter counter = counter(row);
    if (counter.kind() != CounterKind.REACTION) {
      String name = counter.type() + "." + counter.name();
      throw row.error("%s is no reaction. Its totals belong in the counts file.", name);
    }
    Target target = counter.target(id(row, ID, "id"));
    String user = id(row, USER, "user_id");
    long at = values.time(row.cells().get(AT), row.line());
    return new ParsedReaction(
        row.line(),
        new Change.ReactionChange(target, counter.id(), counter.groupId(), user, true, at));
  }

  private ParsedCount total(Row row) {
    Counter counter = counter(row);
    long value = CsvValueParser.count(row.cells().get(VALUE), row);
    if (value < 0 && counter.kind() != CounterKind.TALLY) {
      throw row.error("The value is %s, and only a tally can be below zero.", value);
    }
    return new ParsedCount(row.line(), counter, id(row, ID, "id"), value);
  }

  private TargetType type(Row row) {
    String name = row.cells().get(TYPE).strip().substring(isEscaped(row) ? 1 : 0);
    TargetType type = types.type(name);
    if (type == null) {
      List<String> declared = Lists.transform(types.all(), TargetType::name);
      throw row.error("The type is %s; the settings declare %s.", quote(name), declared);
    }
    return type;
  }

  private Counter counter(Row row) {
    TargetType type = type(row);
    String name = row.cells().get(COUNTER).strip();
    Counter counter = type.counter(name);
    if (counter == null) {
      List<String> declared = Lists.transform(type.counters(), Counter::name);
      throw row.error("The counter is %s; %s has %s.", quote(name), type.name(), declared);
    }
    return counter;
  }

  private String id(Row row, int column, String name) {
    String cell = row.cells().get(column);
    if (cell.indexOf(CsvReader.UNDECODABLE) >= 0
        && cell.codePoints().anyMatch(each -> each == CsvReader.UNDECODABLE)) {
      throw row.error(
          "The %s is not in %s. Name the file's encoding with --encoding.", name, encoding);
    }
    try {
      return Ids.check(name, isEscaped(row) ? unescape(row, cell, name) : unpad(row, cell, name));
    } catch (ProblemException refused) {
      throw row.line().error(refused.problem().detail());
    }
  }

  private static boolean isEscaped(Row row) {
    return row.cells().get(TYPE).strip().startsWith(FormulaEscaping.PREFIX);
  }

  private static String unescape(Row row, String cell, String name) {
    if (!cell.startsWith(FormulaEscaping.PREFIX)) {
      throw row.error("The type starts with an apostrophe, so the %s must too.", name);
    }
    return cell.substring(1);
  }

  /** Outer spaces may be part of an id, so they are cut only if the type or counter has some. */
  private String unpad(Row row, String cell, String name) {
    if (!isPadded(cell)) {
      return cell;
    }
    if (!isPadded(row.cells().get(TYPE)) && !isPadded(row.cells().get(COUNTER))) {
      warnings.add(Warning.SPACED_ID, row.line());
      return cell;
    }
    if (cell.strip().startsWith("\"")) {
      throw row.error("The %s has a space before its quotes. Take the padding out.", name);
    }
    warnings.add(Warning.TRIMMED_ID, row.line());
    return cell.strip();
  }

  private static boolean isPadded(String cell) {
    return cell.strip().length() != cell.length();
  }
}
