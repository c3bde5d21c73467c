package io.tallygate.features.comments;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import io.tallygate.api.auth.Caller;
import io.tallygate.counters.CounterReader;
import io.tallygate.model.Answer;
import io.tallygate.model.Counter;
import io.tallygate.model.CounterName;
import io.tallygate.model.Request;
import io.tallygate.model.TargetType;
import io.tallygate.model.TargetView;
import io.tallygate.model.TypeRegistry;
import io.tallygate.platform.http.Response;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the counts of each comment's own target to it, with one read for a whole page. */
record CommentLikes(TypeRegistry types, CounterReader reader) {
  /**
   * {@code likes} holds the fields that a feed would show, and is empty if it would show a problem.
   */
  record CommentJson(
      @JsonUnwrapped Comment comment, @JsonAnyGetter Map<String, @Nullable Object> likes) {}

  /** {@code degraded} tells whether a fault has touched any of them. */
  record Liked(List<CommentJson> comments, boolean degraded) {
    Response finish(Response response) {
      return degraded ? response.uncacheable() : response;
    }
  }

  Future<Response> one(Caller caller, @Nullable String user, Counter counter, Comment comment) {
    return addTo(caller, user, counter, List.of(comment))
        .map(liked -> liked.finish(Response.json(liked.comments().get(0))));
  }

  /** {@code user} is the one whose reactions are shown as {@code mine}. */
  Future<Liked> addTo(
      Caller caller, @Nullable String user, Counter counter, List<Comment> comments) {
    CounterName likes = counter.options().likes();
    if (likes == null
        || (caller instanceof Caller.Service service && !service.key().covers(likes.type()))) {
      return succeededFuture(
          new Liked(Lists.transform(comments, each -> new CommentJson(each, Map.of())), false));
    }
    TargetType type = requireNonNull(types.type(likes.type()));
    List<Request.Read> reads =
        comments.stream().map(each -> new Request.Read(type, each.id(), user)).toList();
    return reader
        .readAll(reads)
        .map(
            answers -> {
              var json = new ArrayList<CommentJson>();
              boolean degraded = false;
              for (int i = 0; i < reads.size(); i++) {
                json.add(
                    new CommentJson(comments.get(i), fields(caller, reads.get(i), answers.get(i))));
                degraded |= !(answers.get(i) instanceof TargetView view) || view.degraded();
              }
              return new Liked(json, degraded);
            });
  }

  private static Map<String, @Nullable Object> fields(
      Caller caller, Request.Read read, Answer answer) {
    var fields = new LinkedHashMap<String, @Nullable Object>();
    if (caller.filter(read, answer) instanceof TargetView view) {
      boolean owns = caller.owns(read.type(), read.id(), view.access());
      var counts = new LinkedHashMap<String, Long>();
      read.type().counters().stream()
          .filter(each -> caller.maySee(each, owns))
          .forEach(each -> counts.put(each.name(), view.countOf(read.type(), each)));
      fields.put("counts", counts);
      List<Counter> mine = view.mine();
      if (read.user() != null) {
        fields.put("mine", mine == null ? null : Lists.transform(mine, Counter::name));
      }
    }
    if (!(answer instanceof TargetView found) || found.degraded()) {
      fields.put("degraded", true);
    }
    return fields;
  }
}
