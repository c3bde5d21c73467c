package io.tallygate.bench;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine.TypeConversionException;

/** What the benchmark can measure. */
enum Case {
  LIKE_HOT,
  LIKE_SPREAD,
  LIKE_OLD_VIRAL,
  VIEW,
  FEED,
  LIKE_HOT_REDIS_DEAD,
  LIKE_TOKENS,
  SALE,
  TRENDING,
  LISTS,
  SHARDS,
  BATCHES,
  LATENCY,
  GROWTH,
  USUAL,
  OVERLOAD;

  static final List<Case> DEFAULTS = List.copyOf(EnumSet.range(LIKE_HOT, LIKE_TOKENS));

  Consumer<Rig> measurement() {
    return switch (this) {
      case LIKE_HOT -> Rates.besideWebdis(Workload.HOT);
      case LIKE_SPREAD -> Rates.besideWebdis(Workload.SPREAD);
      case LIKE_OLD_VIRAL -> Rates.besideWebdis(new Workload(Request.LIKE, 1, 1_000_000));
      case VIEW -> Rates.besideWebdis(new Workload(Request.VIEW, 100_000, 0));
      case FEED -> Rates.besideWebdis(new Workload(Request.FEED, 10_000, 100_000));
      case LIKE_HOT_REDIS_DEAD -> Rates::withRedisDead;
      case LIKE_TOKENS -> Rates::withTokens;
      case SALE -> SaleCase::measure;
      case TRENDING -> TrendingCase::measure;
      case LISTS -> ListsCase::measure;
      case SHARDS -> ShardsCase::measure;
      case BATCHES -> Rates::inBatches;
      case LATENCY -> LatencyCase::measure;
      case GROWTH -> GrowthCase::measure;
      case USUAL -> UsualCase::measure;
      case OVERLOAD -> OverloadCase::measure;
    };
  }

  static Case named(String name) {
    return Arrays.stream(values())
        .filter(each -> each.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new TypeConversionException(name + " is not in " + Arrays.toString(values())));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
