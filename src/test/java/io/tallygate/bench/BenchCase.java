package io.tallygate.bench;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import picocli.CommandLine.TypeConversionException;

/** What the benchmark can measure. */
enum BenchCase {
  APP,
  APP_USERS,
  APP_EMPTIED,
  FEED_POPULAR,
  FEED,
  LIKE_HOT,
  LIKE_SPREAD,
  LIKE_OLD_VIRAL,
  VIEW,
  LIKE_HOT_REDIS_DEAD,
  LIKE_TOKENS,
  SALE,
  APP_MODERATED,
  LIKE_ROLLUPS,
  VIEW_ONCE,
  TRENDING,
  TOP,
  BEST_COMMENTS,
  STREAMS,
  CARTS,
  LISTS,
  SHARDS,
  CITUS,
  BATCHES,
  LATENCY,
  GROWTH,
  IMPORT,
  USUAL,
  OVERLOAD;

  static final List<BenchCase> DEFAULTS = List.copyOf(EnumSet.range(APP, LIKE_TOKENS));

  Consumer<CaseRunner> measurement() {
    return switch (this) {
      case APP -> ThroughputCases.besideWebdis(Workload.APP);
      case APP_USERS -> AppOfUsersCases::besideWebdis;
      case APP_EMPTIED -> AppOfUsersCases::afterRedisIsEmptied;
      case FEED_POPULAR ->
          ThroughputCases.besideWebdis(new Workload(RequestTemplate.FEED, 2_000, 1_000_000));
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
      case APP_MODERATED -> ModerationCases::withOwnersAndBans;
      case LIKE_ROLLUPS -> RollupsCase::measure;
      case VIEW_ONCE -> ModerationCases::viewsOncePerUser;
      case TRENDING -> TrendingCase::measure;
      case TOP -> TopCase::measure;
      case BEST_COMMENTS -> BestCommentsCase::measure;
      case STREAMS -> StreamsCase::measure;
      case CARTS -> CartsCase::measure;
      case LISTS -> ListsCase::measure;
      case SHARDS -> ShardsCase::measure;
      case CITUS -> CitusCase::measure;
      case BATCHES -> ThroughputCases::inBatches;
      case LATENCY -> LatencyCase::measure;
      case GROWTH -> GrowthCase::measure;
      case IMPORT -> ImportCase::measure;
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
