# The gateways' settings; see docs/settings.md. Secrets come from the Secret "tallygate".

# Keep this at or below the pod's CPU limit. In a pod without a limit, the default would be one
# event loop for every core of the node.
eventLoops: 2

# This gives every proxy time to learn that the pod is leaving. It counts toward
# terminationGracePeriodSeconds.
shutdownDelay: 10s

postgres:
  # Each gateway may open this many. The connection budget in autoscaler.yaml depends on it.
  connections: 8

types:
  post:
    like:    { kind: reaction, group: vote, write: users }
    dislike: { kind: reaction, group: vote, write: users }
    collect: { kind: reaction, write: users }
    view:    { kind: tally, write: users, oncePer: 1h }
