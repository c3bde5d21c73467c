package io.tallygate.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.tallygate.model.Counter;
import io.tallygate.model.CounterKind;
import io.tallygate.model.CounterOptions.Readers;
import io.tallygate.model.CounterOptions.Writers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  @TempDir Path folder;
  private final Map<String, String> env = new HashMap<>();

  @Test
  void defaultsNeedNoFile() {
    var settings = Settings.load(Map.of("TALLYGATE_PORT", "tcp://127.0.0.1:80"));

    assertThat(settings.listen()).hasToString("127.0.0.1:8080");
    assertThat(settings.postgres()).isNull();
    assertThat(settings.redis()).isNull();
    assertThat(settings.reconcileAt()).hasValue(LocalTime.of(3, 0));
    assertThat(settings.types().type("post").counters())
        .extracting(counter -> counter.name() + " in " + counter.group())
        .containsExactly("like in vote", "dislike in vote", "collect in collect", "view in view");
  }

  @Test
  void theExampleShowsTheDefaults() {
    env.put("TALLYGATE_POSTGRES_URL", "postgresql://db");
    env.put("TALLYGATE_REDIS_URL", "redis://cache");
    var defaults = Settings.load(env);
    env.put("TALLYGATE_CONFIG", "conf/tallygate.yaml");

    var example = Settings.load(env);

    assertThat(example).usingRecursiveComparison().ignoringFields("types").isEqualTo(defaults);
    assertThat(example.types().type("post").counter("share").options().durable()).isTrue();
  }

  @Test
  void theEnvironmentOverridesTheFile() throws IOException {
    env.put("TALLYGATE_LISTEN", "[::1]:81");
    env.put("TALLYGATE_ADMIN_LISTEN", "");

    var settings =
        load("{listen: 'a:1', adminListen: 'b:2', shutdownDelay: 5s, reconcile: {at: off}}");

    assertThat(settings.listen().getHost()).isEqualTo("::1");
    assertThat(settings.adminListen()).hasToString("b:2");
    assertThat(settings.shutdownDelay()).isEqualTo(Duration.ofSeconds(5));
    assertThat(settings.reconcileAt()).isEmpty();
  }

  @Test
  void valuesStayAsTheyWereWritten() throws IOException {
    var settings = load("serviceKeys: [007, 1e3, no]\neventLoops: 010\nreconcile:\n  at: 4:30");

    assertThat(settings.serviceKeys())
        .extracting(Secret::reveal)
        .containsExactly("007", "1e3", "no");
    assertThat(settings.eventLoops()).isEqualTo(10);
    assertThat(settings.reconcileAt()).hasValue(LocalTime.of(4, 30));
  }

  @ParameterizedTest
  @ValueSource(strings = {"# nothing", "---\n", "\uFEFFredis:\r\ntypes:\r\n", "types:\n---\n"})
  void aFileWithNoSettingsGivesTheDefaults(String yaml) throws IOException {
    assertThat(load(yaml).types().type("post")).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\n \n", "\uFEFF\r\n"})
  void anEmptyFileIsRefused(String yaml) {
    assertThatThrownBy(() -> load(yaml)).hasMessageContaining("the file is empty");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "types:\n\u00A0\u00A0post:\n\u00A0\u00A0\u00A0\u00A0like: { kind: reaction }",
        "types:\r\n \u202Fpost: {}",
        "types:\neventLoops:\u00A02"
      })
  void noBreakSpacesInTheLayoutAreNamed(String yaml) {
    assertThatThrownBy(() -> load(yaml)).hasMessageContaining("line 2: has a no-break space");
  }

  @Test
  void secretsComeFromFilesAndAreNeverShown() throws IOException {
    env.put("TALLYGATE_SERVICE_KEYS_FILE", write("keys", "\uFEFFhunter2, hunter3\r\nhunter4\r\n"));
    env.put("TALLYGATE_REDIS_URL_FILE", write("redis", "redis://:hunter5@cache\n"));

    var settings = load("jwt:\n  secretFile: " + write("jwt", "hunter6".repeat(5) + "\n"));

    assertThat(settings.serviceKeys())
        .extracting(Secret::reveal)
        .containsExactly("hunter2", "hunter3", "hunter4");
    assertThat(settings.jwt().secrets()).containsExactly(new Secret("hunter6".repeat(5)));
    assertThat(settings.redis().credentials().password().reveal()).isEqualTo("hunter5");
    assertThat(settings.toString()).doesNotContain("hunter");
  }

  @Test
  void onlyAListOrThePluralSettingGivesSeveralJwtSecrets() throws IOException {
    String a = "a".repeat(32);
    String b = "b".repeat(32);
    String withComma = a + "," + b;

    assertThat(secrets("secret: ['%s', %s]".formatted(withComma, b))).containsExactly(withComma, b);
    assertThat(secrets("secret: '" + withComma + "'")).containsExactly(withComma);
    assertThat(secrets("secretFile: " + write("one", a + "\n" + b))).containsExactly(a + "\n" + b);
    assertThat(secrets("secretsFile: " + write("two", a + "\r\n" + b + "\n")))
        .containsExactly(a, b);
    env.put("TALLYGATE_JWT_SECRET", withComma);
    assertThat(secrets("secret: [%s, %s]".formatted(a, b))).containsExactly(withComma);
    env.put("TALLYGATE_JWT_SECRETS", withComma);
    assertThat(secrets("")).containsExactly(withComma, a, b);
  }

  private List<String> secrets(String jwt) throws IOException {
    return load("jwt: {" + jwt + "}").jwt().secrets().stream().map(Secret::reveal).toList();
  }

  @Test
  void theWebhookIsASecretEvenWhenItIsRefused() throws IOException {
    env.put("TALLYGATE_SUMMARY_WEBHOOK_URL_FILE", write("hook", "https://chat.example/hunter2\n"));
    var settings = Settings.load(env);
    assertThat(settings.summaryWebhook()).hasValue(new Secret("https://chat.example/hunter2"));
    assertThat(settings.toString()).doesNotContain("hunter");

    assertThatThrownBy(() -> Settings.load(Map.of("TALLYGATE_SUMMARY_WEBHOOK_URL", "chat/hunter2")))
        .hasMessageStartingWith("TALLYGATE_SUMMARY_WEBHOOK_URL: expected an https://")
        .hasMessageNotContaining("hunter");
  }

  @Test
  void everyKindAndOptionIsRead() throws IOException {
    var yaml =
        """
        types:
          user:
            follow: { kind: reaction, write: users, list: public, trending: true, events: true }
            visit:  { kind: tally, durable: true }
            unread: { kind: exact, read: owner, ownerMayReset: true }
            coins:  { kind: exact }
            wall:   { kind: comments }
        """;

    var counters = load(yaml).types().type("user").counters();

    assertThat(counters)
        .extracting(Counter::kind)
        .containsExactly(
            CounterKind.REACTION,
            CounterKind.TALLY,
            CounterKind.EXACT,
            CounterKind.EXACT,
            CounterKind.COMMENTS);
    assertThat(counters)
        .extracting(Counter::options)
        .extracting("write", "read", "publicList", "durable", "trending", "events", "ownerMayReset")
        .containsExactly(
            tuple(Writers.USERS, Readers.PUBLIC, true, false, true, true, false),
            tuple(Writers.SERVICE, Readers.PUBLIC, false, true, false, false, false),
            tuple(Writers.SERVICE, Readers.OWNER, false, false, false, false, true),
            tuple(Writers.SERVICE, Readers.SERVICE, false, false, false, false, false),
            tuple(Writers.SERVICE, Readers.PUBLIC, false, false, false, false, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          listen: 8080                                        | listen is "8080": expected host:port
          listen: 127.0.0.1:9090                              | has the same address
          listen: "a\\nb"                                     | listen is "a b"
          eventLoops: [1]                                     | eventLoops must be a single value
          redis: {partitions: 2000}                           | redis.partitions is "2000"
          redis: {cacheTtl: 60}                               | redis.cacheTtl is "60": expected a whole number with a unit
          shutdownDelay: 1h                                   | from 0s to 10m
          reconcile: {at: noon}                               | reconcile.at is "noon"
          limits: {userWritesPerHour: -1}                     | limits.userWritesPerHour is "-1"
          {eventLoops: 1, eventLoops: 2}                      | line 1: eventLoops is given twice
          {listen: &a 'a:1', adminListen: *a}                 | aliases are not supported
          servicekeys: hunter2                                | servicekeys is not a setting
          redis: redis://:hunter2@cache                       | redis must hold settings
          serviceKeys: "hunter2                               | line 1: found unexpected end
          serviceKeys: hunter2 hunter3                        | serviceKeys: expected keys of printable
          serviceKeysFile: hunter2                            | serviceKeysFile: there is no readable file
          {serviceKeys: hunter2, serviceKeysFile: a}          | are both set
          {serviceKeys: hunter2, adminKeys: hunter2}          | is a service key too
          hunter2                                             | expected settings of the form
          types: {post: }                                     | types.post has 0 counters
          jwt: {secret: hunter2}                              | jwt.secret: HS256 needs
          jwt: {secret: [hunter2hunter2hunter2hunter2hunter2, hunter3]} | jwt.secret: HS256 needs
          jwt: {secrets: hunter2}                             | jwt.secrets: HS256 needs
          jwt: {requiredClaims: is_anonymous}                 | jwt.requiredClaims must hold settings
          jwt: {requiredClaims: {a: {b: }}}                   | jwt.requiredClaims.a.b is missing
          jwt: {jwksUrl: 'https://a/b', issuer: c}            | set jwt.allowMissingAudience
          jwt: {jwksUrl: 'https://a/b', audience: c}          | jwt.issuer is missing
          jwt: {publicKeyFiles: a, issuer: b}                 | jwt.audience is missing
          jwt: {jwksUrl: 'file:/a', issuer: b, audience: c}   | jwt.jwksUrl is "file:/a"
          jwt: {jwksUrl: 'http://a:hunter2@b', issuer: b, audience: c}  | no user or password
          jwt: {publicKeyFiles: LICENSE, issuer: b, audience: c}        | no PEM block
          http: {trustedProxies: [10.0.0.0/8, 10.0.0.0/33]}   | is "10.0.0.0/33"
          http: {trustedProxies: proxy.example}               | expected an IP address
          http: {corsOrigins: 'https://app.example/'}         | no path or final /
          http: {tls: {keyFile: LICENSE}}                     | http.tls.certificateFile is missing
          http: {tls: {certificateFile: LICENSE}}             | expected a PEM file
          types: {a b: {c: {kind: tally}}}                    | types declares "a b"
          types: {a: {b: tally}}                              | types.a.b is "tally"
          types: {a: {b: {}}}                                 | types.a.b.kind is missing
          types: {a: {b: }}                                   | types.a.b.kind is missing
          types: {a: {b: {kidn: tally}}}                      | types.a.b.kidn is not a setting
          postgres: {uri: hunter2}                            | expected one of connections, replicaUrl, replicaUrlFile, url, urlFile
          postgres: {replicaUrl: 'mysql://a:hunter2@b'}       | postgres.replicaUrl: the URL must start with
          jwt: {publicKeys: hunter2}                          | leeway, publicKeyFiles, requiredClaims
          types: {a: {b: {kind: taly}}}                       | types.a.b.kind is "taly"
          types: {a: {b: {kind: tally, durabel: true}}}       | types.a.b.durabel is not a setting (set to "true")
          types: {a: {b: {kind: tally, durable: 2}}}          | expected true or false
          types: {a: {b: {kind: tally, list: owner}}}         | expected one of public, service
          types: {a: {b: {kind: tally, group: g}}}            | only a reaction has a group
          types: {a: {b: {kind: tally, ownerMayReset: true}}} | only an exact counter
          types: {a: {b: {kind: tally, self: false}}}         | types.a.b.self is "false": only a reaction
          types: {a: {b: {kind: reaction, oncePer: 1h}}}      | types.a.b.oncePer is set: only a tally
          types: {a: {b: {kind: tally, oncePer: 8d}}}         | from 1s to 7d
          types: {a: {b: {kind: tally, write: anyone}}}       | needs a tally with oncePer
          types: {a: {b: {kind: tally, given: a.b}}}          | only a rollup
          types: {user: {b: {kind: rollup}}}                  | given or received
          types: {user: {b: {kind: rollup, given: like}}}     | types.user.b.given is "like": expected a declared counter
          types: {user: {b: {kind: rollup, received: user.b}}}          | a rollup itself
          types: {user: {b: {kind: rollup, given: user.c}, c: {kind: tally}}} | not a reaction
          types: {user: {b: {kind: rollup, given: user.c, write: users}}}     | nobody writes to it
          types: {a: {b: {kind: rollup, given: a.c}, c: {kind: reaction}}}    | userType is user
          types: {a: {b: {kind: tally, history: 36h}}}        | types.a.b.history is not a whole number of days
          types: {a: {b: {kind: tally, likes: a.b}}}          | only comments have this option
          types: {a: {b: {kind: comments, likes: c.d}}}       | types.a.b.likes is "c.d": expected a declared counter
          types: {a: {b: {kind: comments, likes: a.c}, c: {kind: reaction}}}           | cannot have comments itself
          types: {a: {b: {kind: comments, likes: user.c}}, user: {c: {kind: reaction}}} | the ids of the user type
          historyZone: Mars/Olympus                           | expected a time zone
          keys: {shop: hunter2}                               | keys.shop must hold settings
          keys: {shop: {key: hunter2}}                        | keys.shop.key is not a setting
          keys: {shop: {may: read}}                           | keys.shop.keyFile is missing
          keys: {shop: {keyFile: a}}                          | keys.shop.may is missing: expected one of read, write
          keys: {shop: {keyFile: a, may: all}}                | keys.shop.may is "all"
          keys: {shop: {keyFile: a, may: read, types: clip}}  | keys.shop.types is "clip"
          types: {a: {b: {kind: comments}, c: {kind: comments}}}        | at most one
          types: {a: {b: {kind: tally}, c: {kind: reaction, group: b}}} | not a reaction
          """)
  void aBadFileIsExplainedInOneLineWithoutSecrets(String yaml, String explanation) {
    assertThatThrownBy(() -> load(yaml))
        .isInstanceOf(SettingsException.class)
        .hasMessageContaining(explanation)
        .hasMessageNotContainingAny("hunter", "\n");
  }

  @Test
  void anErrorNamesTheVariableThatOverrodeTheFile() {
    env.put("TALLYGATE_LISTEN", "8080");

    assertThatThrownBy(() -> load("listen: 'a:1'"))
        .hasMessageStartingWith("TALLYGATE_LISTEN is \"8080\"");
  }

  @Test
  void filesThatOnlyRedisNeedsMayBeAbsentWithoutItsUrl() throws IOException {
    assertThat(load("redis: {caFile: absent, sentinelPasswordFile: absent}").redis()).isNull();
  }

  @Test
  void aTypeHasAtMost64Counters() throws IOException {
    assertThat(load(typeWith(64)).types().type("a").counters()).hasSize(64);
    assertThatThrownBy(() -> load(typeWith(65))).hasMessageContaining("types.a has 65 counters");
  }

  private static String typeWith(int counters) {
    return IntStream.range(0, counters)
        .mapToObj(n -> "c" + n + ": {kind: tally}")
        .collect(joining(", ", "types: {a: {", "}}"));
  }

  private Settings load(String yaml) throws IOException {
    env.put("TALLYGATE_CONFIG", write("tallygate.yaml", yaml));
    return Settings.load(env);
  }

  private String write(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content).toString();
  }
}
