package io.tallygate.ops.targets;

import static io.tallygate.platform.http.JsonBodyParser.invalidField;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.tallygate.model.Ids;
import io.tallygate.model.TargetState;
import io.tallygate.platform.http.JsonBodyParser;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The fields that one PATCH names. A field that is null here stays as it is.
 *
 * @param owner empty to clear the owner
 */
record MetadataPatch(
    @Nullable TargetState state, @Nullable String owner, @Nullable List<String> tags) {
  private static final int MAX_TAGS = 8;

  private record Body(
      @Nullable String state, @Nullable String owner, @Nullable List<String> tags) {}

  /** As in a JSON merge patch, null clears the owner or the tags. */
  static MetadataPatch parse(Buffer bytes) {
    JsonNode json = JsonBodyParser.parse(bytes);
    Body body = JsonBodyParser.bind(json, Body.class, "The body");
    String owner = body.owner == null ? "" : Ids.check("owner", body.owner);
    return new MetadataPatch(
        json.has("state") ? state(body.state) : null,
        json.has("owner") ? owner : null,
        json.has("tags") ? tags(requireNonNullElse(body.tags, List.of())) : null);
  }

  private static TargetState state(@Nullable String word) {
    TargetState state = TargetState.ofWord(String.valueOf(word));
    if (state == null) {
      throw invalidField("state", "must be open, locked, hidden or deleted");
    }
    return state;
  }

  private static List<String> tags(List<String> given) {
    if (given.stream().anyMatch(Objects::isNull)) {
      throw invalidField("tags", "must hold only strings");
    }
    List<String> tags = given.stream().distinct().map(tag -> Ids.check("tag", tag)).toList();
    if (tags.size() > MAX_TAGS) {
      throw invalidField("tags", "has " + tags.size() + " tags; the most is " + MAX_TAGS);
    }
    return tags;
  }

  /** In the user type, the owner can only be confirmed. */
  MetadataPatch forUser(String id) {
    if (owner != null && !owner.isEmpty() && !owner.equals(id)) {
      throw invalidField("owner", "cannot be set in the user type, where the id is the owner");
    }
    return new MetadataPatch(state, null, tags);
  }

  TargetMetadata applyTo(TargetMetadata stored) {
    return stored
        .withState(requireNonNullElse(state, stored.state()))
        .withOwner(owner == null ? stored.owner() : Strings.emptyToNull(owner))
        .withTags(requireNonNullElse(tags, stored.tags()));
  }
}
