package io.tallygate.app;

import io.tallygate.api.RequestValidator;
import io.tallygate.counters.groupcommit.GroupCommitFactory;
import io.tallygate.counters.store.ChangeListeners;
import io.tallygate.features.Feature;
import io.tallygate.features.comments.CommentsFeature;
import io.tallygate.features.events.EventFeedFeature;
import io.tallygate.features.events.EventLog;
import io.tallygate.features.exact.ExactFeature;
import io.tallygate.features.trending.GainRecorder;
import io.tallygate.features.trending.RankingCache;
import io.tallygate.features.trending.TrendingFeature;
import io.tallygate.model.TypeRegistry;
import java.util.List;

/** The one place where features join the gateway. */
final class Features {
  private Features() {}

  static List<Feature> all(
      TypeRegistry types, RequestValidator validator, Stores stores, RankingCache rankings) {
    var groupCommits =
        new GroupCommitFactory(stores.database(), stores.listeners(), stores.topology());
    return List.of(
        new ExactFeature(types, validator, stores.database(), groupCommits),
        new CommentsFeature(validator, groupCommits),
        new TrendingFeature(validator, rankings),
        new EventFeedFeature());
  }

  /**
   * What features write in the transaction that stores a change. Commands such as {@code import}
   * need it too.
   */
  static ChangeListeners changeListeners(TypeRegistry types) {
    return ChangeListeners.of(types, EventLog::record, GainRecorder::add);
  }
}
