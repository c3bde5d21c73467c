package io.tallygate.ops.transfer;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** Reads a file once, row by row, as spreadsheets and {@code psql} save it. */
final class CsvReader {
  /**
   * Stands for bytes that are not in the encoding. It is half a pair, so no text holds it alone.
   */
  static final char UNDECODABLE = '\uDFFF';

  private static final int HEADER_WITHIN_CHARS = 16_384;
  private static final int MAX_ROW_BYTES = 4 << 20;
  private static final Pattern PSQL_FOOTER = Pattern.compile("\\(\\d+ rows?\\)");

  private final Path path;
  private final Charset encoding;
  private SourceLine line;
  private long rowBytes;

  /** The encoding holds unless the file has a byte-order mark. */
  CsvReader(Path path, Charset encoding) {
    this.path = path;
    this.encoding = encoding;
    this.line = new SourceLine(path, 1);
  }

  /** The wanted cells of one row. One that the file lacks is empty. */
  record Row(SourceLine line, List<String> cells, String separator) {}

  /** Gives the cells in the order of the required columns, and then the optional ones. */
  void read(List<String> required, List<String> optional, Consumer<Row> rows) {
    try (var progress = new ImportProgress("Reading " + path.getFileName(), Files.size(path));
        BufferedReader text = decode(open(progress))) {
      CsvHeader header = CsvHeader.find(path, peek(text), required);
      parse(
          header.format().parse(text),
          header,
          Stream.concat(required.stream(), optional.stream()).toList(),
          rows);
    } catch (IOException e) {
      throw TransferException.of("Cannot read " + path, e);
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CSVException
          ? line.bad("A quoted cell is not closed, or has text after its closing quote.")
          : TransferException.of("Cannot read " + path, e);
    }
  }

  private InputStream open(ImportProgress progress) throws IOException {
    return BoundedInputStream.builder()
        .setPath(path)
        .setAfterRead(
            read -> {
              progress.advance(Math.max(read, 0));
              rowBytes += read;
              if (rowBytes > MAX_ROW_BYTES) {
                throw line.bad("The row goes on for over 4 MiB. A quote may not be closed.");
              }
            })
        .get();
  }

  private BufferedReader decode(InputStream bytes) throws IOException {
    BOMInputStream unmarked =
        BOMInputStream.builder()
            .setInputStream(bytes)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get();
    Charset charset = unmarked.hasBOM() ? Charset.forName(unmarked.getBOMCharsetName()) : encoding;
    return new BufferedReader(
        new InputStreamReader(
            unmarked,
            charset
                .newDecoder()
                .onMalformedInput(CodingErrorAction.REPLACE)
                .onUnmappableCharacter(CodingErrorAction.REPLACE)
                .replaceWith(String.valueOf(UNDECODABLE))));
  }

  private static String peek(BufferedReader text) throws IOException {
    var start = new char[HEADER_WITHIN_CHARS];
    text.mark(start.length + 1);
    int length = IOUtils.read(text, start);
    text.reset();
    return new String(start, 0, length);
  }

  private void parse(CSVParser parser, CsvHeader header, List<String> columns, Consumer<Row> rows) {
    List<Integer> indexes = List.of();
    for (CSVRecord record : parser) {
      if (record.getRecordNumber() == header.record()) {
        indexes = columns.stream().map(column -> header.indexOf(column, line)).toList();
      } else if (record.getRecordNumber() > header.record() && holdsData(record)) {
        rows.accept(row(record, header, indexes));
      }
      line = new SourceLine(path, parser.getCurrentLineNumber() + 1);
      rowBytes = 0;
    }
  }

  private static boolean holdsData(CSVRecord record) {
    return !isBlankFrom(record, 0)
        && !(record.size() == 1 && PSQL_FOOTER.matcher(record.get(0)).matches());
  }

  private static boolean isBlankFrom(CSVRecord record, int first) {
    for (int i = first; i < record.size(); i++) {
      if (!record.get(i).isBlank()) {
        return false;
      }
    }
    return true;
  }

  private Row row(CSVRecord record, CsvHeader header, List<Integer> indexes) {
    int width = header.names().size();
    if (!isBlankFrom(record, width)) {
      throw line.bad(
          "The row has %d cells and the header %d. A cell that holds the separator needs quotes."
              .formatted(record.size(), width));
    }
    var cells = new ArrayList<String>(indexes.size());
    for (int index : indexes) {
      cells.add(index >= 0 && index < record.size() ? record.get(index) : "");
    }
    return new Row(line, cells, header.format().getDelimiterString());
  }
}
