package io.tallygate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallygate.app.dev.Loopback;
import io.vertx.core.MultiMap;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Sends HTTP requests to a loopback port, each exactly once. */
record HttpTransport(int port, Map<String, String> headers, Duration timeout) {
  private static final int MAX_CONNECTIONS = 2000;
  private static final CloseableHttpClient HTTP = newHttpClient();

  /** Sends the path as it is given, and no body for null. */
  Reply send(String method, String path, byte @Nullable [] body) {
    var request = new BasicClassicHttpRequest(method, new HttpHost(Loopback.HOST, port), path);
    headers.forEach(request::setHeader);
    if (body != null) {
      request.setEntity(new ByteArrayEntity(body, null));
    }
    try {
      return HTTP.execute(request, context(), response -> read(method, path, response));
    } catch (IOException e) {
      return Reply.none(method, path, e);
    }
  }

  private HttpClientContext context() {
    var limit = Timeout.of(timeout);
    var context = HttpClientContext.create();
    context.setRequestConfig(
        RequestConfig.custom()
            .setResponseTimeout(limit)
            .setConnectionRequestTimeout(limit)
            .setProtocolUpgradeEnabled(false)
            .build());
    return context;
  }

  private static Reply read(String method, String path, ClassicHttpResponse response)
      throws IOException {
    var headers = MultiMap.caseInsensitiveMultiMap();
    response
        .headerIterator()
        .forEachRemaining(each -> headers.add(each.getName(), each.getValue()));
    var entity = response.getEntity();
    var text = entity == null ? "" : new String(EntityUtils.toByteArray(entity), UTF_8);
    return new Reply(method, path, response.getCode(), headers, text);
  }

  private static CloseableHttpClient newHttpClient() {
    // A connection that sat idle is checked first, so one to a restarted gateway is not reused.
    var connections =
        ConnectionConfig.custom()
            .setConnectTimeout(Timeout.ofSeconds(5))
            .setValidateAfterInactivity(TimeValue.ofMilliseconds(200));
    var pool =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setDefaultConnectionConfig(connections.build())
            .setMaxConnPerRoute(MAX_CONNECTIONS)
            .setMaxConnTotal(MAX_CONNECTIONS);
    return HttpClients.custom()
        .setConnectionManager(pool.build())
        .disableAutomaticRetries()
        .disableRedirectHandling()
        .disableContentCompression()
        .disableCookieManagement()
        .build();
  }
}
