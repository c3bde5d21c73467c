package io.tallygate.api.auth;

import static io.tallygate.testing.TokenSigner.claims;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jose.util.X509CertUtils;
import io.tallygate.config.JwtSettings;
import io.tallygate.config.Settings;
import io.tallygate.testing.Certificate;
import io.tallygate.testing.JwksServer;
import io.tallygate.testing.TokenSigner;
import io.tallygate.testing.Waiting;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyFactory;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class TokensTest {
  private static final TokenSigner RSA = TokenSigner.rsa("first");
  private static final TokenSigner EC = TokenSigner.ec("second");
  private static final Duration LIMIT = Duration.ofSeconds(20);
  private static final String UNTRUSTED = "not signed by a key";
  private static final String NO_KEYS = "UnavailableException: The keys";

  @TempDir Path folder;
  private final Vertx vertx = Vertx.vertx();
  private final JwksServer provider = new JwksServer();
  private TokenCache tokens;

  @AfterEach
  void close() throws TimeoutException {
    provider.close();
    vertx.close().await(30, SECONDS);
  }

  @Test
  void claimsMustBeForThisGatewayNow() throws IOException {
    configure("secret: " + TokenSigner.SECRET);
    long now = Instant.now().getEpochSecond();

    assertThat(with("nbf", now + 5)).isEqualTo("ada");
    assertThat(with("exp", now - 1)).contains("has expired");
    assertThat(with("nbf", now + 600)).contains("not valid yet");
    assertThat(with("exp", null)).contains("no expiry");
    assertThat(with("exp", "soon")).contains("malformed claims");
    assertThat(with("iss", "other")).contains("another issuer");
    assertThat(with("aud", "other")).contains("another audience");
    assertThat(with("aud", null)).contains("another audience");
    assertThat(with("sub", null)).contains("'sub'");
    assertThat(with("sub", 42)).isEqualTo("42");
  }

  @Test
  void providersNameTheAudienceInTheirOwnWays() throws IOException {
    provider.publish(RSA);
    configure("userClaim: uid, jwksUrl: '%s'".formatted(provider.url()));
    var claims = claims("ignored").put("uid", 9007199254740993L);
    var accessToken = new JWSHeader.Builder(JWSAlgorithm.RS256).type(new JOSEObjectType("at+jwt"));
    var withoutAudience = claims.copy().putNull("aud");

    assertThat(
            List.of(
                RSA.sign(accessToken, claims),
                RSA.sign(claims.copy().put("aud", List.of("other", TokenSigner.AUDIENCE))),
                RSA.sign(withoutAudience.copy().put("client_id", TokenSigner.AUDIENCE)),
                RSA.sign(withoutAudience.copy().put("azp", TokenSigner.AUDIENCE))))
        .allSatisfy(token -> assertThat(outcome(token)).isEqualTo("9007199254740993"));
    assertThat(outcome(RSA.sign(claims.put("aud", "other").put("azp", TokenSigner.AUDIENCE))))
        .contains("another audience");
  }

  @Test
  void pemFilesHoldKeysAndCertificates() throws Exception {
    var certificate = Certificate.create();
    var keys = Files.writeString(folder.resolve("keys.pem"), RSA.publicPem() + EC.publicPem());
    configure("publicKeyFiles: ['%s', '%s']".formatted(keys, certificate.file()));

    for (var signer :
        List.of(RSA, EC, new TokenSigner(RSA.key(), JWSAlgorithm.PS384), signerOf(certificate))) {
      assertThat(outcome(signer.token("ada"))).isEqualTo("ada");
    }
    assertThat(outcome(TokenSigner.ec("second").token("ada"))).contains(UNTRUSTED);
    assertThat(outcome(TokenSigner.secret(RSA.publicPem().getBytes(UTF_8)).token("ada")))
        .contains(UNTRUSTED);
    assertThatThrownBy(() -> configure("publicKeyFiles: '%s'".formatted(certificate.keyFile())))
        .hasMessageContaining("found PRIVATE KEY");
  }

  @ParameterizedTest
  @CsvSource({"Ed25519, true", "Ed25519, false", "Ed448, true", "Ed448, false"})
  void edDsaKeysComeFromAProviderOrAFile(String curve, boolean published) throws Exception {
    var signer = EdDsaSigner.on(Curve.parse(curve));
    provider.publish(RSA, signer.published());
    var file = Files.writeString(folder.resolve("keys.pem"), RSA.publicPem() + signer.publicPem());
    configure(published ? "jwksUrl: '" + provider.url() + "'" : "publicKeyFiles: '" + file + "'");
    var header = signer.header("EdDSA");
    var good = signer.token(header, "ada");

    assertThat(outcome(good)).isEqualTo("ada");
    assertThat(outcome(signer.token(signer.header(curve), "bo"))).isEqualTo("bo");
    assertThat(
            List.of(
                EdDsaSigner.on(signer.curve()).token(header, "ada"),
                good.substring(0, good.length() - 8),
                signer.token(signer.header(curve.equals("Ed448") ? "Ed25519" : "Ed448"), "ada"),
                signer.token(signer.header("ES256"), "ada"),
                signer.token(header.copy().put("crit", List.of("x")).put("x", 1), "ada")))
        .allSatisfy(token -> assertThat(outcome(token)).contains(UNTRUSTED));
  }

  @Test
  void eachSecretOfAListIsAcceptedUntilItIsRemoved() throws IOException {
    String next = "n".repeat(32);
    configure("secret: [%s, %s]".formatted(TokenSigner.SECRET, next));
    var old = TokenSigner.SHARED.token("ada");
    var current = TokenSigner.secret(next.getBytes(UTF_8)).token("bo");
    var joined = TokenSigner.secret((TokenSigner.SECRET + "," + next).getBytes(UTF_8)).token("cy");
    assertThat(List.of(outcome(old), outcome(current))).containsExactly("ada", "bo");
    assertThat(outcome(joined)).contains(UNTRUSTED);

    tokens.useKeysOf(
        settings("secret: [%s, %s, %s]".formatted(TokenSigner.SECRET, next, next + "2")));
    assertThat(tokens.cachedUser(old)).as("after a secret is added").isEqualTo("ada");

    tokens.useKeysOf(settings("secret: " + next));
    assertThat(outcome(old)).contains(UNTRUSTED);
    assertThat(outcome(current)).isEqualTo("bo");
  }

  @Test
  void anIssuerMayLeaveOutTheAudience() throws IOException {
    provider.publish(RSA);
    var none = claims("ada").putNull("aud");
    var fromAPage = RSA.sign(none.copy().put("azp", "https://app.example"));

    configure("allowMissingAudience: true, jwksUrl: '%s'".formatted(provider.url()));
    assertThat(outcome(RSA.sign(none))).isEqualTo("ada");
    assertThat(outcome(RSA.token("ada"))).isEqualTo("ada");
    assertThat(outcome(fromAPage)).contains("another audience");

    tokens =
        new TokenCache(
            vertx, load("allowMissingAudience: true, jwksUrl: '%s'".formatted(provider.url())));
    assertThat(outcome(fromAPage)).isEqualTo("ada");
    assertThat(outcome(RSA.token("ada"))).contains("another audience");
    assertThat(outcome(RSA.sign(none.put("iss", "other")))).contains("another issuer");
  }

  @Test
  void requiredClaimsKeepAnonymousSignInsOut() throws IOException {
    configure("secret: %s, requiredClaims: {is_anonymous: false}".formatted(TokenSigner.SECRET));

    assertThat(with("is_anonymous", false)).isEqualTo("ada");
    assertThat(with("is_anonymous", true)).contains("required value of 'is_anonymous'");
    assertThat(with("is_anonymous", null)).contains("required value of 'is_anonymous'");
  }

  @Test
  void aRequiredClaimMayBeNestedAndHaveSeveralValues() throws IOException {
    configure(
        "secret: %s, requiredClaims: {app.example: {role: [member, 7]}}"
            .formatted(TokenSigner.SECRET));

    assertThat(with("app.example", Map.of("role", "member"))).isEqualTo("ada");
    assertThat(with("app.example", Map.of("role", List.of("guest", 7)))).isEqualTo("ada");
    assertThat(with("app.example", Map.of("role", "guest"))).contains("'app.example.role'");
    assertThat(with("app.example", "member")).contains("'app.example.role'");
  }

  @Test
  void onlyAWellFormedSignatureCounts() throws IOException {
    configure("secret: " + TokenSigner.SECRET);
    var good = TokenSigner.SHARED.token("ada");
    var rest = good.substring(good.indexOf('.'));
    var unsigned =
        Base64URL.encode("{\"alg\":\"none\"}") + rest.substring(0, rest.lastIndexOf('.') + 1);
    var nested = Base64URL.encode("{\"a\":" + "[".repeat(9000)) + rest;

    assertThat(
            List.of(
                "",
                "a.b.c",
                good + "!",
                unsigned,
                nested,
                Base64URL.encode("null") + rest,
                RSA.token("ada")))
        .allSatisfy(token -> assertThat(outcome(token)).startsWith("InvalidTokenException"));
  }

  @Test
  void aTokenIsCachedUntilItExpires() throws IOException {
    configure("secret: " + TokenSigner.SECRET);
    var token =
        TokenSigner.SHARED.sign(claims("ada").put("exp", Instant.now().getEpochSecond() + 3));

    assertThat(tokens.cachedUser(token)).isNull();
    assertThat(outcome(token)).isEqualTo("ada");
    assertThat(tokens.cachedUser(token)).isEqualTo("ada");
    assertThat(tokens.cachedUser("x" + token)).isNull();
    Waiting.until("it is forgotten", LIMIT, () -> outcome(token).contains("has expired"));
  }

  @Test
  void keysAreAddedKeptThroughAnOutageAndRevoked() throws IOException {
    configure("jwksRefresh: 1s, jwksUrl: '%s'".formatted(provider.url()));
    var old = RSA.token("ada");
    assertThat(outcome(old)).startsWith(NO_KEYS);

    provider.publish(RSA);
    Waiting.until("the key is fetched", LIMIT, () -> outcome(old).equals("ada"));
    assertThat(outcome(EC.token("bo"))).contains(UNTRUSTED);

    provider.fail();
    Waiting.until("a fetch fails", LIMIT, () -> outcome(EC.token("bo")).startsWith(NO_KEYS));
    assertThat(outcome(RSA.token("cy"))).isEqualTo("cy");

    provider.publish(EC);
    Waiting.until("the old key is gone", LIMIT, () -> outcome(old).contains(UNTRUSTED));
    assertThat(outcome(EC.token("bo"))).isEqualTo("bo");
  }

  @Test
  void unknownKeysCauseFewFetchesAndStillFindANewOne() throws IOException {
    provider.publish(RSA);
    long start = System.nanoTime();
    configure("jwksUrl: '%s'".formatted(provider.url()));
    for (int n = 0; n < 100; n++) {
      var header = new JWSHeader.Builder(JWSAlgorithm.ES256).keyID("unknown-" + n);
      assertThat(outcome(EC.sign(header, claims("ada")))).contains(UNTRUSTED);
    }

    provider.publish(RSA, EC);
    var token = EC.token("bo");

    Waiting.until("the new key is found", LIMIT, () -> outcome(token).equals("bo"));
    long gaps = Duration.ofNanos(System.nanoTime() - start).toSeconds() / 5;
    assertThat((long) provider.fetches()).isBetween(2L, 1 + gaps);
  }

  @Test
  void aProviderThatHangsFillsABoundedQueue() throws IOException {
    provider.hang();
    configure("secret: %s, jwksUrl: '%s'".formatted(TokenSigner.SECRET, provider.url()));

    var outcomes = outcomes(Collections.nCopies(2100, EC.token("ada")));

    assertThat(outcomes.subList(0, 2000)).allMatch(outcome -> outcome.startsWith(NO_KEYS));
    assertThat(outcomes.subList(2000, 2100)).allMatch(outcome -> outcome.contains("Too many"));
    assertThat(outcome(TokenSigner.SHARED.token("bo"))).isEqualTo("bo");
  }

  private void configure(String jwt) throws IOException {
    tokens = new TokenCache(vertx, settings(jwt));
  }

  private JwtSettings settings(String jwt) throws IOException {
    return load("audience: " + TokenSigner.AUDIENCE + ", " + jwt);
  }

  private JwtSettings load(String jwt) throws IOException {
    var yaml = "jwt: {issuer: '%s', %s}".formatted(TokenSigner.ISSUER, jwt);
    var file = Files.writeString(folder.resolve("settings.yaml"), yaml);
    return Settings.load(Map.of("TALLYGATE_CONFIG", file.toString())).jwt();
  }

  private String with(String claim, @Nullable Object value) {
    return outcome(TokenSigner.SHARED.sign(claims("ada").put(claim, value)));
  }

  /** Returns the user, or else the failure's class and message. */
  private String outcome(String token) {
    var known = tokens.cachedUser(token);
    return known == null ? outcomes(List.of(token)).get(0) : known;
  }

  private List<String> outcomes(List<String> presented) {
    Promise<List<String>> all = Promise.promise();
    vertx.runOnContext(
        ignored ->
            Future.all(presented.stream().map(this::verify).toList())
                .map(ended -> ended.<String>list())
                .onComplete(all));
    return all.future().toCompletionStage().toCompletableFuture().orTimeout(30, SECONDS).join();
  }

  private Future<String> verify(String token) {
    return tokens
        .verify(token)
        .otherwise(e -> e.getClass().getSimpleName() + ": " + e.getMessage());
  }

  private static TokenSigner signerOf(Certificate certificate) throws Exception {
    var publicKey = X509CertUtils.parse(Files.readString(certificate.file())).getPublicKey();
    var base64 = Files.readString(certificate.keyFile()).replaceAll("-----.*-----", "");
    var encoded = new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(base64));
    var key =
        new RSAKey.Builder((RSAPublicKey) publicKey)
            .privateKey(KeyFactory.getInstance("RSA").generatePrivate(encoded));
    return new TokenSigner(key.build(), JWSAlgorithm.RS256);
  }
}
