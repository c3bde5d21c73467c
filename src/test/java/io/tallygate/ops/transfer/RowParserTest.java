package io.tallygate.ops.transfer;

import static io.tallygate.testing.ImportExportFixture.COUNTS;
import static io.tallygate.testing.ImportExportFixture.REACTIONS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.config.Settings;
import io.tallygate.model.Change;
import io.tallygate.model.Micros;
import io.tallygate.model.TypeRegistry;
import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.TestStore;
import java.nio.charset.Charset;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people and programs save them. */
class RowParserTest {
  private static final TypeRegistry MODEL = Settings.load(Map.of()).types();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "type,id,counter,user_id\npost,\"a;b\",like,é",
        "\uFEFFtype;id;counter;user_id\r\npost;\"a;b\";like;é\r\n;;;\r\n\r\n",
        "User ID\t COUNTER \tnote\tId\tType\né\tlike\t\"two\nlines\"\ta;b\tpost\n",
        "sep=,\nLikes, by type\n\ntype,id,counter,userId,at,\npost,a;b,like,é,\\N,\n(1 row)\n",
        "type, id, counter, user_id\npost, a;b, like, é\n",
        "type,id,counter,user_id\n'post,'a;b,like,'é\n"
      })
  void theSameRowIsReadFromEveryForm(String text) {
    for (byte[] bytes : List.of(text.getBytes(UTF_8), ("\uFEFF" + text).getBytes(UTF_16LE))) {
      assertThat(taps(bytes, UTF_8, null))
          .containsExactly(TestStore.tap("a;b", TestStore.LIKE, "é", true, 0));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {" 42", "007", "'=a", "1.0", "NULL", "#1"})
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
    "1580463000001, 2020-01-31T09:30:00.001Z"
  })
  void timesAreRead(String cell, Instant expected) {
    byte[] bytes = (REACTIONS + "post,1,like,ada," + cell).getBytes(UTF_8);

    assertThat(taps(bytes, UTF_8, ZoneId.of("Europe/Paris")).get(0).at())
        .isEqualTo(Micros.of(expected));
  }

  @ParameterizedTest
  @ValueSource(strings = {"1580463000", "20200131", "43861"})
  void aNumberThatIsHardlyMillisecondsIsReported(String cell) {
    var warnings = new ImportWarnings();

    new RowParser(MODEL, new Importer.Files(List.of(), null, UTF_8, null), warnings)
        .reactions(ImportExportFixture.file(REACTIONS + "post,1,like,ada," + cell), row -> {});

    assertThat(warnings.lines()).singleElement().asString().contains("in 1970", "line 2");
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
        "view,",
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
        "post,1,like|The user_id has 0 bytes",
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
  void aMissingOrRepeatedColumnIsNamed() {
    assertThatThrownBy(() -> taps("type;id;counter;user\n")).hasMessageContaining("names user_id.");
    assertThatThrownBy(() -> taps("type,id,counter,user_id,ID\n"))
        .hasMessageContaining("Two columns are named id");
  }

  @Test
  void anotherEncodingMustBeNamed() {
    byte[] bytes = (REACTIONS + "post,1,like,ada\npost,1,like,é").getBytes(ISO_8859_1);

    assertThatThrownBy(() -> taps(bytes, UTF_8, null))
        .hasMessageContaining("line 3: The user_id is not in UTF-8");
    assertThat(taps(bytes, ISO_8859_1, null).get(1).user()).isEqualTo("é");
  }

  private static List<Change> taps(String text) {
    return taps(text.getBytes(UTF_8), UTF_8, null);
  }

  private static List<Change> taps(byte[] bytes, Charset encoding, @Nullable ZoneId zone) {
    var taps = new ArrayList<Change>();
    rows(encoding, zone).reactions(ImportExportFixture.file(bytes), row -> taps.add(row.tap()));
    return taps;
  }

  private static List<Long> values(String text) {
    var values = new ArrayList<Long>();
    rows(UTF_8, null)
        .counts(ImportExportFixture.file(COUNTS + text), row -> values.add(row.value()));
    return values;
  }

  private static RowParser rows(Charset encoding, @Nullable ZoneId zone) {
    return new RowParser(
        MODEL, new Importer.Files(List.of(), null, encoding, zone), new ImportWarnings());
  }
}
