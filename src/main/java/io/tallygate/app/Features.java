package io.tallygate.app;

import io.tallygate.api.RequestValidator;
import io.tallygate.config.Settings;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.counters.store.ChangeListeners.Subscription;
import io.tallygate.features.Feature;
import io.tallygate.features.comments.CommentsFeature;
import io.tallygate.features.events.EventFeedFeature;
import io.tallygate.features.events.EventLog;
import io.tallygate.features.exact.ExactFeature;
import io.tallygate.features.history.DailyGains;
import io.tallygate.features.history.HistoryFeature;
import io.tallygate.features.rankings.GainRecorder;
import io.tallygate.features.rankings.Rankings;
import io.tallygate.features.rankings.RankingsFeature;
import io.tallygate.model.CounterOptions;
import io.tallygate.model.TypeRegistry;
import io.tallygate.ops.targets.CommentTargetUpdater;
import java.util.List;

/** The one place where features join the gateway. */
final class Features {
  private Features() {}

  static List<Feature> all(
      Settings settings, RequestValidator validator, Stores stores, Rankings rankings) {
    TypeRegistry types = settings.types();
    var groupCommits =
        new GroupCommitFactory(stores.database(), stores.listeners(), stores.topology());
    return List.of(
        new ExactFeature(types, validator, stores.database(), groupCommits),
        new CommentsFeature(
            validator,
            groupCommits,
            loop -> new CommentTargetUpdater(stores.emptierOn(loop, types))),
        new HistoryFeature(validator, stores.database(), settings.historyZone()),
        new RankingsFeature(validator, rankings),
        new EventFeedFeature(validator));
  }

  /**
   * What features write in the transaction that stores a change. Commands such as {@code import}
   * need it too.
   */
  static ChangeListeners changeListeners(Settings settings) {
    TypeRegistry types = settings.types();
    return new ChangeListeners(
        Subscription.of(
            types, CounterOptions::events, (sql, deltas, zone) -> EventLog.record(sql, deltas)),
        Subscription.of(
            types, CounterOptions::trending, (sql, deltas, zone) -> GainRecorder.add(sql, deltas)),
        Subscription.of(types, options -> options.historyDays() > 0, DailyGains::add),
        settings.historyZone());
  }
}
