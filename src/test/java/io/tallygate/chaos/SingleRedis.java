package io.tallygate.chaos;

import io.tallygate.chaos.RedisAccess.Node;
import io.tallygate.testing.TcpRelay;
import io.tallygate.testing.TestRedis;
import java.util.List;

/** One Redis, with no replica. */
final class SingleRedis implements RedisSetup {
  private final RedisAccess access;
  private final Node node;

  SingleRedis(RedisAccess access) {
    this.access = access;
    this.node = access.start(TestRedis::start);
  }

  @Override
  public String url(TcpRelay relay) {
    return access instanceof RedisAccess.Open ? relay.url() : access.url("", nodes());
  }

  @Override
  public List<Node> nodes() {
    return List.of(node);
  }
}
