package io.tallygate.bench;

/**
 * Tags for posts, whatever their counts. Each post has one of ten, and a hundred have a rare one.
 */
final class Tags {
  static final String COMMON = "topic-0";
  static final String RARE = "rare";

  /** A part of a seed, for the posts whose ids are 1 to {@code :targets}. */
  static final String SEED =
      """
      INSERT INTO target_rows (type, target, tags)
      SELECT :type, n, ARRAY['topic-' || (hashint4(n) & 2147483647) % 10]
        || CASE WHEN n % (:targets / 100) = 0 THEN ARRAY['rare'] END
      FROM generate_series(1, :targets) AS n ORDER BY n::text COLLATE "C";
      VACUUM (ANALYZE) target_rows;
      """;

  private Tags() {}

  /** Returns what to append to a query. The empty tag stands for all targets. */
  static String parameter(String tag) {
    return tag.isEmpty() ? "" : "&tag=" + tag;
  }
}
