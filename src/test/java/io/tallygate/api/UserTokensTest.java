package io.tallygate.api;

import static io.tallygate.api.SharedGateway.PUBLISHED_EC;
import static io.tallygate.api.SharedGateway.PUBLISHED_RSA;
import static io.tallygate.api.SharedGateway.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallygate.testing.Client;
import io.tallygate.testing.GatewayProcess;
import io.tallygate.testing.TokenSigner;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Users' tokens at a running gateway. */
class UserTokensTest {
  @Test
  void aTokenOfAnyKindActsAsItsUser() {
    for (var signer : List.of(TokenSigner.SHARED, PUBLISHED_RSA, PUBLISHED_EC)) {
      var id = "signed-" + signer.algorithm();
      var ada = SERVICE.withBearer(signer.token("ada"));

      assertThat(ada.react(id, "like", null).mine()).containsExactly("like");
      assertThat(ada.read(id).headers().get("Cache-Control")).isEqualTo("private, no-store");
      assertThat(SERVICE.read(id, "ada").mine()).containsExactly("like");
      assertThat(ada.react(id, "like", "bo").status()).isEqualTo(403);
    }
  }

  @Test
  void aBodyWaitsWhileItsTokenIsVerified() {
    var likes =
        IntStream.range(0, 500).mapToObj(n -> SERVICE.change("react", "waited-" + n, "like"));

    assertThat(newToken("first").add("waited", "view", 2).status()).isEqualTo(403);
    assertThat(newToken("second").changes(likes.toList()).results())
        .hasSize(500)
        .allMatch(result -> result.getInteger("status") == 200);
    assertThat(newToken("third").call("POST", "/v1/changes", " ".repeat(300_000)).status())
        .isEqualTo(413);
  }

  @Test
  void aUserWhoseNameIsNoIdIsRefusedEveryTime() {
    for (var name : List.of("", "..", "a\nb", "a".repeat(201))) {
      var client = SharedGateway.user(name);

      assertThat(List.of(client.read("named"), client.read("named")))
          .allMatch(reply -> reply.status() == 401 && reply.text().contains("token's user"));
    }
  }

  @Test
  void aBadTokenIsExplainedAndNeverLogged() {
    var expired = TokenSigner.SHARED.sign(TokenSigner.claims("ada").put("exp", 1));

    var reply = SERVICE.withBearer(expired).read("refused");

    assertThat(reply.status()).isEqualTo(401);
    assertThat(reply.text()).contains("has expired");
    assertThat(SharedGateway.PROCESS.log())
        .doesNotContain(expired, TokenSigner.SECRET, GatewayProcess.SERVICE_KEY);
  }

  private static Client newToken(String user) {
    return SERVICE.withBearer(PUBLISHED_RSA.token(user));
  }
}
