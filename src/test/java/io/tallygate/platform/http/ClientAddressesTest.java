package io.tallygate.platform.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.tallygate.config.CidrRange;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClientAddressesTest {
  private final ClientAddresses addresses =
      new ClientAddresses(
          List.of(
              new CidrRange(InetAddresses.forString("10.0.0.0"), 9),
              new CidrRange(InetAddresses.forString("fd00::"), 8)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          192.0.2.1       | 192.0.2.9                      | 192.0.2.1
          10.128.0.1      | 192.0.2.9                      | 10.128.0.1
          10.127.0.1      | 192.0.2.9                      | 192.0.2.9
          10.0.0.1        | ''                             | 10.0.0.1
          10.0.0.1        | 192.0.2.8, 192.0.2.9, 10.0.0.2 | 192.0.2.9
          10.0.0.1        | 192.0.2.8;192.0.2.9;fd00::2    | 192.0.2.9
          10.0.0.1        | 10.0.0.3, 10.0.0.2             | 10.0.0.3
          10.0.0.1        | 192.0.2.9, unknown, 10.0.0.2   | 10.0.0.2
          10.0.0.1        | 192.0.2.9:5000                 | 192.0.2.9
          10.0.0.1        | [                              | 10.0.0.1
          ::ffff:10.0.0.1 | ::ffff:192.0.2.9               | 192.0.2.9
          fd00::1         | [2001:db8:0:1::7]:5000         | 20010db800000001/64
          fd00::1         | 2001:db8:0:1:a:b:c:d           | 20010db800000001/64
          fe80::1%eth0    | 192.0.2.9                      | fe80000000000000/64
          """)
  void theClientIsTheLastHopThatIsNoTrustedProxy(String peer, String lines, String client) {
    assertThat(addresses.of(peer, Splitter.on(';').splitToList(lines))).isEqualTo(client);
  }
}
