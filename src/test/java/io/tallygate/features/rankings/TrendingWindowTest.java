package io.tallygate.features.rankings;

import static io.tallygate.testing.Calls.mark;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.tallygate.model.Counter;
import io.tallygate.platform.postgres.SqlStatement;
import io.tallygate.testing.Client;
import io.tallygate.testing.ScreensFixture;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Compares the ranking from the leaders with the scan, on random gains. */
@Tag("slow")
class TrendingWindowTest {
  private static final int COUNTER = Counter.idOf("clip", "view");
  private static final String SCAN = SqlStatement.text("features/rankings/scan_gains");

  /** A depth that is smaller than the buckets leaves some targets unseen. */
  private static final String LEADERS =
      SqlStatement.text("features/rankings/rank_leaders").replace("50000", "0");

  private static final int PLACES = 5;
  private static final int CANDIDATES = 20;

  /** Each target has a skewed size, and may lose in some periods. One in ten is hidden. */
  private static final String SEED =
      """
      INSERT INTO recent_gains
      SELECT (power(1000.0 / (1 + n), :skew) * (random() - 0.3) * 3)::bigint, :counter, floor(extract(epoch FROM now()) / 300) - age, n
      FROM generate_series(1, 300) AS n, generate_series(0, 40) AS age WHERE random() < 0.3;
      INSERT INTO hourly_gains SELECT sum(gain), counter, period / 12, target FROM recent_gains GROUP BY 2, 3, 4;
      INSERT INTO target_rows (type, target, state, tags)
      SELECT type_id, n, CASE WHEN n % 10 = 3 THEN 'hidden' ELSE 'open' END,
        array_remove(ARRAY[CASE WHEN n % 2 = 0 THEN 'common' END, CASE WHEN n % 31 = 3 THEN 'rare' END], NULL)
      FROM generate_series(1, 200) AS n, counters WHERE id = :counter
      """;

  @Test
  void whenTheLeadersAreCertainTheyAreWhatAScanFinds() throws SQLException {
    assumeFalse(ScreensFixture.SQL.isDistributed(), "Citus always sums the whole window");
    var certain = new ArrayList<Boolean>();
    try (Connection connection = ScreensFixture.SQL.connect();
        Statement sql = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (int seed = 1; seed <= 6; seed++) {
        sql.execute(
            "SET LOCAL search_path = tallygate; SET LOCAL jit = off; SELECT setseed(0."
                + seed
                + "); DELETE FROM recent_gains; DELETE FROM hourly_gains");
        sql.execute(SEED.replace(":skew", "" + seed / 4.0).replace(":counter", "" + COUNTER));
        for (int hours : List.of(1, 2, 24)) {
          for (String tag : List.of("", "common", "rare", "unknown")) {
            List<String> leaders = run(sql, LEADERS, hours, tag, CANDIDATES);
            List<String> scanned =
                tag.isEmpty() ? run(sql, SCAN, hours, tag, 0) : scanTag(sql, hours, tag);
            if (!tag.isEmpty()) {
              assertThat(run(sql, LEADERS, hours, tag, 1000))
                  .containsExactly(scanned.get(0), scanned.get(1), "t");
            }
            certain.add(leaders.get(2).equals("t"));
            if (leaders.get(2).equals("t")) {
              assertThat(leaders.get(1))
                  .as("seed %d, %d hours, tag '%s'", seed, hours, tag)
                  .isEqualTo(scanned.get(1));
            }
          }
        }
        connection.rollback();
      }
    }
    assertThat(certain)
        .contains(false)
        .filteredOn(each -> each)
        .hasSizeGreaterThan(certain.size() / 2);
  }

  @Test
  void aTagLimitsTrending() {
    Client clips = ScreensFixture.FIRST.withType("clip").durable();
    mark(clips, "tagged", "tags", List.of("dance"));
    clips.add("tagged", "view", 2);
    clips.add("untagged", "view", 9);

    assertThat(ScreensFixture.places(clips, "/v1/trending/clip/view?tag=dance"))
        .containsExactly("tagged 2");
    assertThat(ScreensFixture.places(clips, "/v1/trending/clip/view"))
        .containsExactly("untagged 9", "tagged 2");
  }

  private static List<String> scanTag(Statement sql, int hours, String tag) throws SQLException {
    String tagged =
        "WHERE target IN (SELECT target FROM target_rows WHERE $4 = ANY (tags)) GROUP BY target";
    return run(sql, SCAN.replace("GROUP BY target", tagged), hours, tag, 0);
  }

  private static List<String> run(Statement sql, String query, int hours, String tag, int rareTag)
      throws SQLException {
    List<Object> parameters = List.of(COUNTER, hours, PLACES, "'" + tag + "'", CANDIDATES, rareTag);
    for (int i = 0; i < parameters.size(); i++) {
      query = query.replace("$" + (i + 1), parameters.get(i).toString());
    }
    try (ResultSet row = sql.executeQuery(query)) {
      row.next();
      return List.of(
          row.getString(1), row.getString(2), row.getString(row.getMetaData().getColumnCount()));
    }
  }
}
