package io.tallygate.bench;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.testing.TestStore;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Measures the first page of the best comments of a post with many, beside one with a hundredth of
 * them. Each side has a gateway and stores of its own.
 */
final class BestCommentsCase implements AutoCloseable {
  private static final String CONFIG =
      """
      types:
        post:
          comment: { kind: comments, likes: comment.like }
        comment:
          like:    { kind: reaction }
      """;
  private static final String PATH = "/v1/targets/post/1/comments?order=top";
  private static final int FEW = 1000;
  private static final int PAGE_SIZE = 50;

  /**
   * The comment of rank r has :most / r likes, rounded down, and ranks are scattered over time.
   * Each comment's author owns its target, as after a post.
   */
  private static final String SEED =
      """
      SELECT id AS thread_counter, type_id AS post FROM counters WHERE name = 'comment' \\gset
      SELECT type_id AS own_type FROM counters WHERE id = :own_like \\gset
      SELECT (extract(epoch FROM now() - interval '1 hour') * 1e6)::bigint AS earlier \\gset
      INSERT INTO comments (parent, at, counter, target, user_id, text, likes, target_live)
      SELECT 0, now() - (:comments - n) * interval '1 second', :thread_counter, '1', 'author-' || n,
        repeat(md5(n::text), 3), :most / row_number() OVER (ORDER BY md5(n::text)), true
      FROM generate_series(1, :comments) AS n ORDER BY n;
      INSERT INTO target_rows (type, target, owner, owner_print)
      SELECT :own_type, id, user_id, id FROM comments;
      INSERT INTO reaction_rows (user_id, target, group_id, choice, version, at)
      SELECT 'fan-' || n, id, :own_group, :own_like, :earlier + n, :earlier + n
      FROM comments, generate_series(1, likes) AS n;
      INSERT INTO count_rows (target, counter, type, value)
      SELECT id::text, :own_like, :own_type, likes FROM comments WHERE likes > 0
      UNION ALL
      SELECT '1', :thread_counter, :post, :comments;
      VACUUM (ANALYZE) comments, target_rows, reaction_rows, count_rows;
      CHECKPOINT;
      """;

  private final CaseRunner runner;
  private final MeasuredGateway tallygate;
  private final int comments;

  private BestCommentsCase(CaseRunner runner, int comments) {
    this.runner = runner;
    this.comments = comments;
    this.tallygate = MeasuredGateway.start(runner, Workload.HOT, CONFIG, RedisNodes.single());
  }

  static void measure(CaseRunner runner) {
    try (var few = new BestCommentsCase(runner, FEW);
        var many = new BestCommentsCase(runner, Math.max(FEW, runner.scaled(100_000)))) {
      List.of(few, many).forEach(BestCommentsCase::seed);
      runner.note("the first page for a new user each time, with mine:");
      ThroughputCases.compare(runner, few.pages("&user={user}"), many.pages("&user={user}"));
      runner.note("the first page for no user:");
      ThroughputCases.compare(runner, few.pages(""), many.pages(""));
    }
  }

  /** One comment in ten has likes. */
  private void seed() {
    var like =
        Counter.of("comment", "like", CounterKind.REACTION, "like", TestStore.LIKE.options());
    int most = comments / 10;
    tallygate.seed(
        SEED,
        "comments=" + comments,
        "most=" + most,
        "own_like=" + like.id(),
        "own_group=" + like.groupId());
    var shown =
        tallygate.client().call("GET", PATH).items().stream()
            .map(comment -> comment.getJsonObject("counts").getLong("like"))
            .toList();
    if (!shown.equals(LongStream.rangeClosed(1, PAGE_SIZE).mapToObj(r -> most / r).toList())) {
      throw new BenchException("The best of " + comments + " comments have the likes " + shown);
    }
  }

  private Contender pages(String query) {
    return new Contender(
        Report.number(comments),
        length -> tallygate.request(runner.wrk(), "GET", PATH + query, length));
  }

  @Override
  public void close() {
    tallygate.close();
  }
}
