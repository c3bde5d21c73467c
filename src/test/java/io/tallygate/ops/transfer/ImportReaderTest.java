package io.tallygate.ops.transfer;

import static io.tallygate.testing.ImportExportFixture.COUNTS;
import static io.tallygate.testing.ImportExportFixture.REACTIONS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ObjectArrays;
import io.tallygate.config.Settings;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.model.TypeRegistry;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.TestStore;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people and programs save them. */
class ImportReaderTest {
  private static final TypeRegistry MODEL = Settings.load(Map.of()).types();

  private final ImportWarnings warnings = new ImportWarnings();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type,id,counter,user_id\npost,\"a;b\",like,é",
        "\uFEFFtype;id;counter;user_id\r\npost;\"a;b\";like;é\r\n;;;\r\n\r\n",
        "User ID\t COUNTER \tnote\tId\tType\né\tlike\t\"two\nlines\"\ta;b\tpost\n",
        "sep=,\nLikes, by type\n\ntype,id,counter,userId,at,\npost,a;b,like,é,\\N,\n(1 row)\n",
        "type, id, counter, user_id\npost, a;b, like, é\n",
        "TYPE|ID|COUNTER|USER\nPost|a;b|LIKE|é\n",
        "type,id,counter,user_id\nTotal,,,1\npost,a;b,like,é\n,Grand Total,,1\n",
        "type,id,counter,user_id\n'post,'a;b,like,'é\n"
      })
  void theSameRowIsReadFromEveryForm(String text) {
    byte[] plain = text.getBytes(UTF_8);
    for (byte[] bytes : List.of(plain, ("\uFEFF" + text).getBytes(UTF_16LE), gzipInTwo(plain))) {
      assertThat(taps(bytes)).containsExactly(TestStore.tap("a;b", TestStore.LIKE, "é", true, 0));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {" 42", "007", "'=a", "1.5", "v2.0", "12e4", "Null", "#1"})
  void anIdIsTakenAsItIs(String id) {
    assertThat(taps(REACTIONS + "post," + id + ",like," + id))
        .containsExactly(TestStore.tap(id, TestStore.LIKE, id, true, 0));
  }

  @ParameterizedTest
  @CsvSource({
    "2020-01-31T09:30:00.123456Z, 2020-01-31T09:30:00.123456Z",
    "2020-01-31t10:30:00+01:00, 2020-01-31T09:30:00Z",
    "2020-01-31 15:00:00.5+05:30, 2020-01-31T09:30:00.5Z",
    "2020-01-31 01:30:00-08, 2020-01-31T09:30:00Z",
    "2020-01-31 09:30:00 UTC, 2020-01-31T09:30:00Z",
    "2020-01-31 10:30, 2020-01-31T09:30:00Z",
    "2020/01/31, 2020-01-30T23:00:00Z",
    "2020.01.31 10:30, 2020-01-31T09:30:00Z",
    "31 Jan 2020 10:30, 2020-01-31T09:30:00Z",
    "31-JAN-20, 2020-01-30T23:00:00Z",
    "'Fri, 31 Jan 2020 09:30:00 GMT', 2020-01-31T09:30:00Z",
    "'January 31, 2020 10:30 PM', 2020-01-31T21:30:00Z",
    "1600000000, 2020-09-13T12:26:40Z",
    "1600000000.25, 2020-09-13T12:26:40.25Z",
    "1580463000001, 2020-01-31T09:30:00.001Z",
    "1580463000000001, 2020-01-31T09:30:00.000001Z",
    "20200131, 2020-01-30T23:00:00Z"
  })
  void timesAreRead(String cell, Instant expected) {
    assertThat(time(cell, "--time-zone=Europe/Paris")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "2/08/2016 0:00, dmy, 2016-08-02T00:00:00Z",
    "2/08/2016 0:00, mdy, 2016-02-08T00:00:00Z",
    "02.08.2016, dmy, 2016-08-02T00:00:00Z",
    "8/2/16 12:04:05 AM, mdy, 2016-08-02T00:04:05Z",
    "8/2/2016 3:04\u202FPM, mdy, 2016-08-02T15:04:00Z"
  })
  void aDateThatStartsWithItsDayOrMonthNeedsItsOrder(String cell, String order, Instant expected) {
    assertThatThrownBy(() -> time(cell)).hasMessageContaining("with --date-order dmy or mdy");
    assertThat(time(cell, "--date-order", order)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0",
        "-5",
        "43861",
        "2020",
        "20201331",
        "19891231",
        "202001310930",
        "20200131093000",
        "9600000000",
        "1600000000000000000",
        "1.6E+09",
        "13/31/2020",
        "2020-01-31 9:30 EST"
      })
  void aTimeThatFitsNoReadingIsRefused(String cell) {
    assertThatThrownBy(() -> time(cell, "--date-order=mdy"))
        .hasMessageContaining("line 2: 'at' is '" + cell);
  }

  @ParameterizedTest
  @ValueSource(strings = {"created_at", "CreatedAt", "Timestamp", "at,created_at"})
  void theTimesColumnMayHaveAnotherName(String columns) {
    assertThat(taps("type,id,counter,user," + columns + "\npost,1,like,ada,1600000000"))
        .containsExactly(TestStore.tap("1", TestStore.LIKE, "ada", true, 1_600_000_000_000_000L));
  }

  @Test
  void optionsSupplyWhatATableLacks() {
    String table = "id, Post Id, user_id, type, source\n7, 42, ada, 1, ios\n8, 42, bo, -1, web\n";

    var taps =
        taps(
            table,
            "--type=Post",
            "--column=id=post_id",
            "--column=counter=type",
            "--value=counter:1=like",
            "--value=counter:-1=dislike");

    assertThat(taps)
        .containsExactly(
            TestStore.tap("42", TestStore.LIKE, "ada", true, 0),
            TestStore.tap("42", TestStore.DISLIKE, "bo", true, 0));
    assertThat(warnings.lines().get(0)).endsWith("ignored: 'id', 'source'.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"post_id", "PostId"})
  void aRowsOwnKeyIsNotTakenForTheTarget(String column) {
    String table = "id," + column + ",user_id,type,counter\n7,42,ada,post,like\n";

    assertThatThrownBy(() -> taps(table))
        .hasMessageContaining("line 2")
        .hasMessageContaining("--column id=" + column);
    assertThat(taps(table, "--column=id=id").get(0).target().id()).isEqualTo("7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1.09876E+17", "1e+17", "1.09876E17", "42.0"})
  void anIdThatLooksRoundedIsTakenOnlyFromAChosenColumn(String id) {
    String table = REACTIONS + "post,1,like," + id;

    assertThatThrownBy(() -> taps(table)).hasMessageContaining("line 2: The user_id is '" + id);
    assertThat(taps(table, "--column=user_id=user_id").get(0).user()).isEqualTo(id);
  }

  @Test
  void emptyCountsAndRowsOfTotalsAreLeftOutAndReported() {
    String rows = "post,Total,view,9\npost,1,view,\npost,Total,view,4\npost,2,view,NULL\n";

    assertThat(values(rows + "post,3,view,5\nTOTAL:,,,9\n\n")).containsExactly(4L, 5L);
    assertThat(warnings.lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("named Total", ": 2,", "line 2"),
            line -> assertThat(line).contains("empty count", ": 2,", "line 3"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "[{\"type\": \"post\", \"id\": 1}]|is JSON, and the import reads CSV",
        "{\"id\":1,\"user_id\":2}|is JSON",
        "PK\3\4x|is a workbook",
        "' '|is empty",
        "post_id,user_id|Its header seems to be 'post_id', 'user_id'. Use --type NAME",
        "type,id,counter,user_id,ID|'id' and 'ID' could each be id",
        "type,id,counter,user,created_at,timestamp|choose with --column at=HEADER"
      })
  void aFileThatCannotBeReadIsRefusedWithItsCause(String text, String cause) {
    assertThatThrownBy(() -> taps(text)).hasMessageContaining(cause);
  }

  @Test
  void aMisspeltColumnOptionIsNotIgnored() {
    assertThatThrownBy(() -> taps(REACTIONS, "--column=at=creatd"))
        .hasMessageContaining("--column names 'creatd' for at");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"--column=post_id", "--column=key=a", "--value=id:1=2", "--rate=0", "--counts=-"})
  void aMalformedOptionIsRefused(String option) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ImportExportFixture.options("--reactions", "-", option));
  }

  @Test
  void aGzipFileThatIsCutShortIsRefused() {
    byte[] whole = gzipInTwo((REACTIONS + "post,1,like,ada\n".repeat(9)).getBytes(UTF_8));

    assertThatThrownBy(() -> taps(Arrays.copyOf(whole, whole.length - 12)))
        .hasMessageContaining("Cannot read");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1040|1040",
        "1040.0|1040",
        "1.040E+03|1040",
        "3E+00|3",
        "−15|-15",
        "-1,040|-1040",
        "7,000|7000",
        "1.000.040,00|1000040",
        "1 040|1040"
      })
  void numbersAreRead(String cell, long expected) {
    assertThat(values("post,1,view,\"" + cell + "\"")).containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "view,1.000",
        "view,1.5",
        "view,1.2E+15",
        "view,1E+05",
        "view,9007199254740992",
        "like,-1"
      })
  void anAmbiguousNumberIsRefused(String cells) {
    assertThatThrownBy(() -> values("post,1," + cells)).hasMessageContaining("line 2: The value");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "page,1,like,ada|The type is 'page'",
        "post,1,view,ada|post.view is no reaction",
        "post,1,like|The user_id is empty",
        "post,1,like,NULL|The user_id is NULL",
        "post,\\N,like,ada|The id is \\N",
        "post,..,like,ada|The id is '..'",
        "post,1,like,ada,01/02/2020|'at' is '01/02/2020'",
        "post,1,like,ada,2020-02-30|'at' is '2020-02-30'",
        "post,1,like,ada,2999-01-01|in the future",
        "post,1,like,ada,,,more|The row has 7 cells",
        "post,\"1,like,ada|A quoted cell is not closed",
        "post, \"1\", like, ada|a space before its quotes"
      })
  void aBadRowIsNamedByItsLine(String row, String fault) {
    String before = "type,id,counter,user_id,at,note\r\n\r\npost,1,like,bo,,\"two\nlines\"\r\n";

    assertThatThrownBy(() -> taps(before + row + "\npost,1,like,cy\n"))
        .hasMessageContaining("line 5: ")
        .hasMessageContaining(fault);
  }

  @Test
  void anUnclosedQuoteDoesNotSwallowALargeFile() {
    assertThatThrownBy(() -> taps(REACTIONS + "post,\"" + "1,like,ada\n".repeat(500_000)))
        .hasMessageContaining("line 2: The row goes on");
  }

  @Test
  void anotherEncodingMustBeNamed() {
    byte[] bytes = (REACTIONS + "post,1,like,ada\npost,1,like,é").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> taps(bytes))
        .hasMessageContaining("line 3: The user_id is not in UTF-8");
    assertThat(taps(bytes, "--encoding=ISO-8859-1").get(1).user()).isEqualTo("é");
  }

  /** Compresses each half by itself, as when two files are joined. */
  private static byte[] gzipInTwo(byte[] plain) {
    var out = new ByteArrayOutputStream();
    int half = plain.length / 2;
    for (byte[] part :
        List.of(Arrays.copyOf(plain, half), Arrays.copyOfRange(plain, half, plain.length))) {
      try (var gzip = new GZIPOutputStream(out)) {
        gzip.write(part);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return out.toByteArray();
  }

  private Instant time(String cell, String... options) {
    var taps = taps(REACTIONS + "post,1,like,ada,\"" + cell + "\"", options);
    return Micros.toInstant(taps.get(0).at());
  }

  private List<Change> taps(String text, String... options) {
    return taps(text.getBytes(UTF_8), options);
  }

  private List<Change> taps(byte[] bytes, String... options) {
    var taps = new ArrayList<Change>();
    reader(options).reactions(input(bytes), row -> taps.add(row.tap()));
    return taps;
  }

  private List<Long> values(String text) {
    var values = new ArrayList<Long>();
    reader().counts(input((COUNTS + text).getBytes(UTF_8)), row -> values.add(row.value()));
    return values;
  }

  private static InputFile input(byte[] bytes) {
    return new InputFile(ImportExportFixture.file(bytes), InputFile.Origin.ANOTHER_PROGRAM);
  }

  private ImportReader reader(String... arguments) {
    var options = ImportExportFixture.options(ObjectArrays.concat("--reactions=unused", arguments));
    return new ImportReader(MODEL, options, warnings, new ImportPreview(), new BadRows(options));
  }
}
