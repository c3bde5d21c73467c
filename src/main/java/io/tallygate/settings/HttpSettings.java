package io.tallygate.settings;

import java.util.List;

/** How the public listener meets the network. */
public record HttpSettings(List<Network> trustedProxies) {
  static HttpSettings from(Section http) {
    http.allowOnly("trustedProxies");
    return new HttpSettings(
        http.list("trustedProxies").items().stream().map(Network::from).toList());
  }
}
