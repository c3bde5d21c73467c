package io.tallygate.ops.transfer;

import static io.tallygate.ops.transfer.TransferException.quote;
import static java.util.Objects.requireNonNull;

import io.tallygate.counters.groupcommit.CounterKey;
import io.tallygate.counters.groupcommit.GroupCommit;
import io.tallygate.model.Counter;
import io.tallygate.ops.transfer.ParsedRow.ParsedComment;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of an import's comments file, in a temporary table, where they are put into threads. */
record StagedComments(
    StagingSession session, Map<Integer, Counter> counters, @Nullable InputFile file) {
  /**
   * A comment that is not stored yet, with the id that it gets.
   *
   * @param thread the id of its thread's first comment, or 0 if it is that comment
   */
  record StagedComment(ParsedComment row, long id, long thread) implements GroupCommit.SingleWrite {
    @Override
    public CounterKey counterKey() {
      return CounterKey.of(row.counter(), row.id());
    }
  }

  /**
   * Returns the number of comments, without their repeats.
   *
   * @param mayHaveStoredParents whether the database may have comments that the file's rows reply
   *     to
   */
  long fill(ImportReader reader, BadRows badRows, boolean mayHaveStoredParents)
      throws SQLException {
    if (file == null) {
      return 0;
    }
    var copy = session.copy("copy_comments");
    reader.comments(
        file,
        each ->
            copy.add(
                each.line().number(),
                each.counter().id(),
                each.id(),
                each.commentId(),
                each.parentId(),
                each.user(),
                each.at(),
                each.text()));
    copy.end();
    session.execute("deduplicate_comments");
    session.forEach(
        "contradictory_comments",
        row ->
            badRows.reject(
                comment(row), "Line " + row.getLong(9) + " has another comment with this id."));
    if (mayHaveStoredParents) {
      session.execute("find_stored_parents");
    }
    session.execute("thread_comments");
    session.forEach("orphans", row -> rejectOrphan(comment(row), badRows));
    return session.query("count_comments", row -> row.getLong(1)).get(0);
  }

  private static void rejectOrphan(ParsedComment reply, BadRows badRows) {
    badRows.reject(
        reply,
        "The parent_id is %s, which leads to no top-level comment of this target, in the file or in an earlier import."
            .formatted(quote(String.valueOf(reply.parentId()))));
  }

  /** Gives each comment its id, after which their batches can be read. */
  void assignIds() throws SQLException {
    session.execute("reserve_comment_ids");
    session.commit();
    session.execute("assign_comment_ids");
    session.commit();
  }

  /** Returns the next batch, which is empty after the last one. */
  List<StagedComment> next(int size) throws SQLException {
    return session.fetch(
        "comments", size, row -> new StagedComment(comment(row), row.getLong(9), row.getLong(10)));
  }

  /** Moves the staged reactions and counts of comments that got new ids to those ids. */
  void moveLikes() throws SQLException {
    session.execute("move_comment_likes");
    for (String id : session.query("find_ambiguous_likes", row -> row.getString(1))) {
      throw new TransferException(
          "Several imported comments had the id %s, so it is unclear which one is liked. Give the file of those comments in the same run, with each id only once."
              .formatted(quote(id)));
    }
  }

  private ParsedComment comment(ResultSet row) throws SQLException {
    return new ParsedComment(
        new SourceLine(requireNonNull(file), row.getLong(1)),
        requireNonNull(counters.get(row.getInt(2))),
        row.getString(3),
        row.getString(4),
        row.getString(5),
        row.getString(6),
        row.getLong(7),
        row.getString(8));
  }
}
