package io.tallygate.bench;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine.TypeConversionException;

/** What the benchmark can measure. */
enum BenchCase {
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

  static final List<BenchCase> DEFAULTS = List.copyOf(EnumSet.range(LIKE_HOT, LIKE_TOKENS));

  Consumer<CaseRunner> measurement() {
    return switch (this) {
      case LIKE_HOT -> ThroughputCases.besideWebdis(Workload.HOT);
      case LIKE_SPREAD -> ThroughputCases.besideWebdis(Workload.SPREAD);
      case LIKE_OLD_VIRAL ->
          ThroughputCases.besideWebdis(new Workload(RequestTemplate.LIKE, 1, 1_000_000));
      case VIEW -> ThroughputCases.besideWebdis(new Workload(RequestTemplate.VIEW, 100_000, 0));
      case FEED ->
          ThroughputCases.besideWebdis(new Workload(RequestTemplate.FEED, 10_000, 100_000));
      case LIKE_HOT_REDIS_DEAD -> ThroughputCases::withRedisDead;
      case LIKE_TOKENS -> ThroughputCases::withTokens;
      case SALE -> SaleCase::measure;
      case TRENDING -> TrendingCase::measure;
      case LISTS -> ListsCase::measure;
      case SHARDS -> ShardsCase::measure;
      case BATCHES -> ThroughputCases::inBatches;
      case LATENCY -> LatencyCase::measure;
      case GROWTH -> GrowthCase::measure;
      case USUAL -> UsualDesignsCase::measure;
      case OVERLOAD -> OverloadCase::measure;
    };
  }

  static BenchCase named(String name) {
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
