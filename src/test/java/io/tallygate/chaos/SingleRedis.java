package io.tallygate.chaos;

import io.tallygate.chaos.Access.Node;
import io.tallygate.testing.Relay;
import io.tallygate.testing.TestRedis;
import java.util.List;

/** One Redis, with no replica. */
final class SingleRedis implements RedisSetup {
  private final Access access;
  private final Node node;

  SingleRedis(Access access) {
    this.access = access;
    this.node = access.start(TestRedis::start);
  }

  @Override
  public String url(Relay relay) {
    return access instanceof Access.Open ? relay.url() : access.url("", nodes());
  }

  @Override
  public List<Node> nodes() {
    return List.of(node);
  }
}
