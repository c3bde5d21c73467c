package io.tallygate.ops.transfer;

import static io.tallygate.testing.AllKindsFixture.FIRST;
import static io.tallygate.testing.AllKindsFixture.SECOND;
import static io.tallygate.testing.AllKindsFixture.SQL;
import static io.tallygate.testing.ImportExportFixture.COMMENTS;
import static io.tallygate.testing.ImportExportFixture.COUNTS;
import static io.tallygate.testing.ImportExportFixture.REACTIONS;
import static io.tallygate.testing.ImportExportFixture.file;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallygate.testing.ImportExportFixture;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.TestServers;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Imports and exports comments, beside two gateways that share a cache. */
@Tag("slow")
class CommentImportTest {
  private static final ImportExportFixture TRANSFERS = new ImportExportFixture(SQL);
  private static final String ALL_COMMENTS =
      "SELECT id, parent, target, user_id, at, text, replies FROM tallygate.comments ORDER BY id";

  @Test
  void threadsKeepTheirAuthorsAndTimesInAnyOrderOfRows() {
    post("talk", "live");
    String rows =
        """
        post,talk,d,c,di,2021-03-04,"deep, and
        on two\tlines \\n"
        post,talk,e,NULL,eve,2020-01-01,older
        post,talk,c,a,cy,2021-03-03,second
        post,talk,b,a,bo,2021-03-02,first
        post,talk,a,0,ada,2021-03-01,top
        post,talk,a,0,ada,2021-03-01,top
        """;

    assertThat(load(rows)).contains("5 stored, of 5");
    assertThat(load(rows)).contains("0 stored, of 5");

    List<JsonObject> threads = list("talk", "");
    assertThat(texts(threads)).containsExactly("live", "top", "older");
    JsonObject top = threads.get(1);
    assertThat(List.of(top.getString("user"), top.getString("at"), top.getInteger("replies")))
        .isEqualTo(List.of("ada", "2021-03-01T00:00:00Z", 3));
    assertThat(texts(list("talk", "/" + top.getString("id") + "/replies")))
        .containsExactly("first", "second", "deep, and\non two\tlines \\n");
    Waiting.until(
        "it is counted", Duration.ofSeconds(5), () -> SECOND.read("talk").count("comment") == 6);
  }

  @Test
  void aLaterRunRepliesToAnEarlierOneAndRevivesNothing() {
    String first = "post,later,a,,ada,2021-03-01,top\npost,later,b,a,bo,2021-03-02,deleted\n";
    load(first);
    String thread = "/" + list("later", "").get(0).getString("id") + "/replies";
    FIRST.call("DELETE", path("later") + "/" + list("later", thread).get(0).getString("id"));

    load("post,later,c,b,cy,2021-03-03,reply\n");
    load(first);

    assertThat(texts(list("later", thread))).containsExactly("reply");
    assertThat(SQL.count("post", "later", "comment")).isEqualTo(2);
  }

  @Test
  void aThreadMayBeLongerThanABatch() {
    load(
        IntStream.range(0, 600)
            .mapToObj(
                n ->
                    "post,chain,n%d,%s,ada,2021-03-01,x\n"
                        .formatted(n, n == 599 ? "" : "n" + (n + 1)))
            .collect(joining()));

    assertThat(list("chain", "")).singleElement().returns(599, top -> top.getInteger("replies"));
  }

  @Test
  void aFreeIdIsKeptAndLikesFollowACommentWhoseIdIsTaken() {
    String taken = post("ids", "live");
    String free = Long.toString(Long.parseLong(taken) + 1000);

    assertThat(
            load(
                "post,ids,%s,,a,2021-01-02,moved\npost,ids,%s,,a,2021-01-01,kept\n"
                    .formatted(taken, free)))
        .contains("with a new id, because theirs was taken or is not a number: 1");
    TRANSFERS.run(
        "--comments=" + file(COMMENTS + "post,elsewhere,newer,,a,2021-01-01,x\n"),
        "--reactions="
            + file(REACTIONS + "comment,%s,like,bo,\ncomment,%s,like,bo,\n".formatted(taken, free)),
        "--counts=" + file(COUNTS + "comment," + taken + ",like,3\n"));

    List<JsonObject> threads = list("ids", "");
    assertThat(threads.get(2).getString("id")).isEqualTo(free);
    assertThat(threads)
        .extracting(each -> SQL.count("comment", each.getString("id"), "like"))
        .containsExactly(0L, 3L, 1L);
    assertThat(Long.parseLong(post("ids", "next"))).isGreaterThan(Long.parseLong(free));
  }

  @Test
  void aLikeOfAnIdThatTwoCommentsHadIsRefused() {
    load("post,twin1,twin,,a,2021-01-01,x\npost,twin2,twin,,a,2021-01-01,x\n");

    assertThatThrownBy(() -> TRANSFERS.load("comment,twin,like,bo,\n", null))
        .hasMessageContaining("Several imported comments had the id 'twin'");
  }

  @Test
  void anErasedUsersCommentComesAsDeleted() {
    SQL.run(
        "INSERT INTO tallygate.erasures VALUES (tallygate.fingerprint('erased-author'), 1700000000000000)");

    load("post,erased,a,,erased-author,2021-03-01,secret\npost,erased,b,a,bo,2021-03-02,reply\n");

    JsonObject top = list("erased", "").get(0);
    assertThat(top.getMap())
        .containsEntry("text", null)
        .containsEntry("user", null)
        .containsEntry("replies", 1);
    assertThat(SQL.count("post", "erased", "comment")).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "post,bad,b,nowhere,bo,2021-01-01,x|The parent_id is 'nowhere'",
        "post,bad,b,b,bo,2021-01-01,x|The parent_id is 'b'",
        "post,other,b,a,bo,2021-01-01,x|The parent_id is 'a'",
        "post,bad,a,,bo,2021-01-01,x|Line 2 has another comment with this id",
        "post,bad,b,,NULL,2021-01-01,x|The user_id is NULL",
        "post,bad,b,,bo,2021-01-01,|The text is empty",
        "post,bad,b,,bo,,x|The comment has no time",
        "clip,bad,b,,bo,2021-01-01,x|The type clip has no counter of comments"
      })
  void aBadCommentIsNamedAndNothingIsStored(String row, String fault) {
    assertThatThrownBy(() -> load("post,bad,a,,ada,2021-01-01,good\n" + row))
        .hasMessageContaining("line 3: " + fault);
    assertThat(list("bad", "")).isEmpty();
  }

  @Test
  void theRepliesToASkippedCommentAreSkippedToo() throws IOException {
    Path bad = file("");
    String rows =
        "post,skips,a,,NULL,2021-01-01,x\npost,skips,b,a,bo,2021-01-01,y\npost,skips,c,,cy,2021-01-01,z\n";

    TRANSFERS.run("--comments=" + file(COMMENTS + rows), "--skip-bad=" + bad);

    assertThat(texts(list("skips", ""))).containsExactly("z");
    assertThat(Files.readAllLines(bad))
        .hasSize(3)
        .last()
        .asString()
        .startsWith("post,skips,b,a,bo,");
  }

  @Test
  void anExportKeepsCommentsWithTheirIdsAndLikes() {
    var source = new Sql(TestServers.newDatabase());
    var transfers = new ImportExportFixture(source);
    String rows =
        """
        post,1,gone,,,2021-01-01T00:00:00.123456Z,
        post,1,sum,gone,ada,2021-01-02,=1+1
        'post,'1,'null,,'NULL,2021-01-03,'NULL
        post,1,9,,bo,2021-01-04," "
        """;
    transfers.run("--comments=" + file(COMMENTS + rows));
    transfers.load("comment,sum,like,bo,\n", null);
    var before = source.rows(ALL_COMMENTS);

    for (boolean raw : List.of(false, true)) {
      Path folder = transfers.export(raw);
      for (Sql into : List.of(source, new Sql(TestServers.newDatabase()))) {
        new ImportExportFixture(into).restore(folder);

        assertThat(into.rows(ALL_COMMENTS)).isEqualTo(before);
        assertThat(into.count("post", "1", "comment")).isEqualTo(3);
        assertThat(
                into.column(
                    "SELECT text FROM tallygate.comments JOIN tallygate.reactions ON reactions.id = comments.id::text"))
            .containsExactly("=1+1");
      }
    }
  }

  private static String load(String rows) {
    return TRANSFERS.run("--comments=" + file(COMMENTS + rows));
  }

  private static String path(String id) {
    return FIRST.target(id) + "/comments";
  }

  private static String post(String id, String text) {
    return FIRST
        .call("POST", path(id) + "?user=ada", JsonObject.of("text", text))
        .body()
        .getString("id");
  }

  /** Reads two at a time, so that cursors are used. */
  private static List<JsonObject> list(String id, String below) {
    var items = new ArrayList<JsonObject>();
    for (String cursor = ""; cursor != null; ) {
      Reply page = SECOND.call("GET", path(id) + below + "?limit=2&cursor=" + cursor);
      items.addAll(page.items());
      cursor = page.body().getString("next");
    }
    return items;
  }

  private static List<String> texts(List<JsonObject> comments) {
    return comments.stream().map(each -> each.getString("text")).toList();
  }
}
