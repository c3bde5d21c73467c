package io.tallygate.platform.redis;

import java.util.List;

/**
 * The replies to a batch of reads, and then to the script that followed them.
 *
 * @param tracked whether the {@link KeyListener} will hear of changes to the keys that were read
 */
public record ReadReplies(List<RespReply> all, boolean tracked) {
  public RespReply last() {
    return all.get(all.size() - 1);
  }

  public boolean hasError() {
    for (RespReply reply : all) {
      if (reply.isError()) {
        return true;
      }
    }
    return false;
  }
}
