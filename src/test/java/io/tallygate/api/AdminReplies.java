package io.tallygate.api;

import static io.tallygate.api.Expectations.expect;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Cleanup;
import io.tallygate.testing.Client;
import io.tallygate.testing.Concurrently;
import io.tallygate.testing.Reply;
import io.tallygate.testing.Sql;
import io.tallygate.testing.StoreBackdoor;
import io.tallygate.testing.Waiting;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Provokes what the OpenAPI document says of the admin listener. */
record AdminReplies(Client client, Sql sql) {
  private static final String MODERATOR_KEY = "a-key-that-may-only-moderate";
  private static final String OPERATOR_KEY = "a-key-that-may-only-operate";

  /** By the name of the schema. */
  private static final Map<String, String> BODIES =
      Map.of(
          "MetadataChange", "{\"tags\": [\"seen\"]}",
          "ShardsChange", "{\"shards\": 2}",
          "TargetMerge", "{\"into\": \"survivor\"}",
          "UserMerge", "{\"into\": \"survivor\"}");

  /** Returns the settings that the gateway needs. */
  static String keySettings() throws IOException {
    Path folder = Cleanup.temporaryFolder();
    return "keys: { moderator: { keyFile: '%s', may: [moderate] }, operator: { keyFile: '%s', may: [operate] } }"
        .formatted(
            Files.writeString(folder.resolve("moderator"), MODERATOR_KEY),
            Files.writeString(folder.resolve("operator"), OPERATOR_KEY));
  }

  void provoke() {
    StoreBackdoor.endNightlyReconcile(sql, LocalDate.of(2030, 1, 31));
    actAs("busy");
    export();
    deadLetters();
    for (Operation operation : operations()) {
      if (operation.method().equals("GET") && !operation.id().equals("getJob")) {
        expect(200, send(client, operation, "busy"));
      }
    }
    changes();
    operations().forEach(this::refusals);
    jobs();
  }

  void provokeWithoutStores() {
    var all = operations();
    var replies = Concurrently.run(all.size(), i -> send(client, all.get(i), "unseen", "hours=5"));
    for (int i = 0; i < all.size(); i++) {
      expect(all.get(i).documents(503) ? 503 : 200, replies.get(i));
    }
  }

  /** Leaves one of each thing that an export can hold. The user is also a post's id. */
  private void actAs(String user) {
    Client durable = client.durable().withQuery("user", user);
    expect(200, durable.react(user, "like", null));
    expect(200, durable.react("regretted", "like", null));
    expect(200, durable.unreact("regretted", "like", null));
    expect(200, durable.add(user, "view", 1, "k"));
    expect(200, client.durable().withType("user").react(user, "follow", "fan"));
    expect(201, durable.call("POST", "/v1/targets/item/busy/comments", "{\"text\": \"hi\"}"));
    expect(
        200, client.call("PATCH", client.target(user) + "/metadata", JsonObject.of("owner", user)));
  }

  private void export() {
    assertThat(expect(200, client.admin("GET", "/admin/users/busy/export")).text().lines())
        .map(line -> new JsonObject(line).getString("kind"))
        .contains("user", "count", "reaction", "removal", "comment", "addition", "event", "target");
  }

  private void deadLetters() {
    StoreBackdoor.acceptBannedUsers(sql);
    StoreBackdoor.refuseBannedUsers(sql);
    sql.run(
        "ALTER TABLE tallygate.count_rows ADD CHECK (target <> 'unstorable' OR value = 0) NOT VALID");
    client.react("refused", "like", "banned");
    client.add("unstorable", "view", 1);
    client.awaitDrained();

    assertThat(expect(200, client.admin("GET", "/admin/dead-letters")).items())
        .map(letter -> letter.getString("op"))
        .contains("react", "add");
    expect(200, client.admin("POST", "/admin/dead-letters/replay"));
  }

  private void changes() {
    for (String id : List.of("adminChangeMetadata", "setShards", "banUser", "unbanUser")) {
      expect(200, send(client, operation(id), "busy"));
    }
    for (String id : List.of("mergeTarget", "mergeUser", "eraseUser", "reconcile")) {
      expect(202, send(client, operation(id), "busy"));
    }
    expect(202, send(client, operation("adminDeleteTarget"), "removed"));
    expect(204, send(client, operation("adminDeleteTarget"), "removed"));
    expect(202, client.admin("DELETE", "/admin/targets/item/removed"));
  }

  /** Tries each way to be refused, and expects a refusal wherever one is described. */
  private void refusals(Operation operation) {
    String method = operation.method();
    String path = pathOf(operation, "idle");
    if (operation.path().startsWith("/admin/")) {
      expect("unauthorized", send(client.withBearer("wrong"), operation, "idle"));
    }
    if (operation.documents(403)) {
      String key = path.matches("/admin/(users|targets)/.*") ? OPERATOR_KEY : MODERATOR_KEY;
      expect("forbidden", send(client.withBearer(key), operation, "idle"));
    }
    if (operation.path().contains("{")) {
      String malformed = operation.path().replaceAll("\\{\\w+}", "%FF");
      expect(400, client.admin(method, malformed, bodyOf(operation)));
    } else if (operation.json().has("parameters")) {
      expect(400, send(client, operation, "idle", "limit=0"));
    }
    if (operation.path().contains("{type}")) {
      String undeclared = path.replaceFirst("/(post|item)\\b", "/clip");
      expect("unknown_type", client.admin(method, undeclared, bodyOf(operation)));
    }
    if (operation.documents(410)) {
      expect("target_deleted", send(client, operation, "removed"));
    }
    if (bodyOf(operation) != null) {
      expect("body_too_large", client.admin(method, path, new byte[300_000]));
    }
  }

  private void jobs() {
    expect("unknown_job", send(client, operation("getJob"), "idle"));
    Waiting.until(
        "there is a summary",
        Duration.ofSeconds(30),
        () -> !expect(200, client.admin("GET", "/admin/summaries")).items().isEmpty());

    List<JsonObject> jobs = expect(200, client.admin("GET", "/admin/jobs")).items();
    assertThat(jobs)
        .map(job -> job.getString("kind"))
        .contains("reconcile", "erase", "delete", "mergeTargets", "mergeUsers", "summary");
    jobs.forEach(job -> expect(200, client.admin("GET", "/admin/jobs/" + job.getString("id"))));
  }

  private static Reply send(Client sender, Operation operation, String id) {
    return sender.admin(operation.method(), pathOf(operation, id), bodyOf(operation));
  }

  private static Reply send(Client sender, Operation operation, String id, String query) {
    return sender.admin(operation.method(), pathOf(operation, id) + "?" + query, bodyOf(operation));
  }

  /** The id is that of the target or the user. The type is one that has what the route needs. */
  private static String pathOf(Operation operation, String id) {
    boolean needsItem = operation.path().matches(".*/(trending|comments|history)\\b.*");
    return operation
        .path()
        .replace("{type}", needsItem ? "item" : "post")
        .replace("{counter}", needsItem ? "stock" : "like")
        .replace("{job}", UUID.randomUUID().toString())
        .replaceAll("\\{(id|user)}", id);
  }

  private static @Nullable String bodyOf(Operation operation) {
    String schema = operation.json().path("requestBody").findPath("$ref").asText();
    return BODIES.get(schema.substring(schema.lastIndexOf('/') + 1));
  }

  private static List<Operation> operations() {
    return Operation.all().stream().filter(Operation::isAdmin).toList();
  }

  private static Operation operation(String id) {
    return operations().stream().filter(each -> each.id().equals(id)).findAny().orElseThrow();
  }
}
