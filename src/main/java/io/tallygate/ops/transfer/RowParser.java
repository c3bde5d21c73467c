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

/** Checks the rows of both kinds of file against the declared counters. */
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
  record Reacted(SourceLine line, Change.ReactionChange tap) {}

  /** A row of a counts file. */
  record Total(SourceLine line, Counter counter, String id, long value) {}

  void reactions(Path file, Consumer<Reacted> each) {
    new CsvReader(file, encoding)
        .read(
            List.of("type", "id", "counter", "user_id"),
            List.of("at"),
            row -> each.accept(reacted(row)));
  }

  /** Leaves out the counts of comments, which only their rows can make. */
  void counts(Path file, Consumer<Total> each) {
    new CsvReader(file, encoding)
        .read(
            List.of("type", "id", "counter", "value"),
            List.of(),
            row -> {
              Total total = total(row);
              if (total.counter().kind() == CounterKind.COMMENTS) {
                warnings.add(Warning.COMMENTS, row.line());
              } else {
                each.accept(total);
              }
            });
  }

  private Reacted reacted(Row row) {
    TargetType type = type(row);
    Counter counter = counter(row, type);
    if (counter.kind() != CounterKind.REACTION) {
      throw row.line()
          .bad(
              type.name()
                  + "."
                  + counter.name()
                  + " is no reaction. Its totals belong in the counts file.");
    }
    Target target = type.target(id(row, ID, "id"));
    String user = id(row, USER, "user_id");
    long at = values.time(row.cells().get(AT), row.line());
    return new Reacted(
        row.line(),
        new Change.ReactionChange(target, counter.id(), counter.groupId(), user, true, at));
  }

  private Total total(Row row) {
    Counter counter = counter(row, type(row));
    long value = CsvValueParser.count(row.cells().get(VALUE), row);
    if (value < 0 && counter.kind() != CounterKind.TALLY) {
      throw row.line().bad("The value is " + value + ", and only a tally can be below zero.");
    }
    return new Total(row.line(), counter, id(row, ID, "id"), value);
  }

  private TargetType type(Row row) {
    String name = row.cells().get(TYPE).strip().substring(isMarked(row) ? 1 : 0);
    TargetType type = types.type(name);
    if (type == null) {
      throw row.line()
          .bad(
              "The type is %s; the settings declare %s."
                  .formatted(quote(name), Lists.transform(types.all(), TargetType::name)));
    }
    return type;
  }

  private static Counter counter(Row row, TargetType type) {
    String name = row.cells().get(COUNTER).strip();
    Counter counter = type.counter(name);
    if (counter == null) {
      throw row.line()
          .bad(
              "The counter is %s; %s has %s."
                  .formatted(
                      quote(name), type.name(), Lists.transform(type.counters(), Counter::name)));
    }
    return counter;
  }

  private String id(Row row, int column, String name) {
    String cell = row.cells().get(column);
    if (cell.indexOf(CsvReader.UNDECODABLE) >= 0
        && cell.codePoints().anyMatch(each -> each == CsvReader.UNDECODABLE)) {
      throw row.line()
          .bad(
              "The %s is not in %s. Name the file's encoding with --encoding."
                  .formatted(name, encoding));
    }
    try {
      return Ids.check(name, isMarked(row) ? unmark(row, cell, name) : unpad(row, cell, name));
    } catch (ProblemException refused) {
      throw row.line().bad(refused.problem().detail());
    }
  }

  private static boolean isMarked(Row row) {
    return row.cells().get(TYPE).strip().startsWith(FormulaEscaping.MARK);
  }

  private static String unmark(Row row, String cell, String name) {
    if (!cell.startsWith(FormulaEscaping.MARK)) {
      throw row.line().bad("The type starts with an apostrophe, so the " + name + " must too.");
    }
    return cell.substring(1);
  }

  /** Spaces can be part of an id but not of a name, so the names show whether a row is padded. */
  private String unpad(Row row, String cell, String name) {
    if (!isPadded(cell)) {
      return cell;
    }
    if (!isPadded(row.cells().get(TYPE)) && !isPadded(row.cells().get(COUNTER))) {
      warnings.add(Warning.SPACED_ID, row.line());
      return cell;
    }
    if (cell.strip().startsWith("\"")) {
      throw row.line().bad("The " + name + " has a space before its quotes. Take the padding out.");
    }
    warnings.add(Warning.TRIMMED_ID, row.line());
    return cell.strip();
  }

  private static boolean isPadded(String cell) {
    return cell.strip().length() != cell.length();
  }
}
