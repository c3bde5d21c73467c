# The gateways' settings; see docs/settings.md. Secrets come from the Secret "tallygate".

# No more than the CPU limit. Without a limit, the default would be every core of the node.
eventLoops: 2

# Time for every proxy to learn that the pod is leaving. Part of terminationGracePeriodSeconds.
shutdownDelay: 10s

postgres:
  # For each gateway. Part of the budget in autoscaler.yaml.
  connections: 8

types:
  post:
    like:    { kind: reaction, group: vote, write: users }
    dislike: { kind: reaction, group: vote, write: users }
    collect: { kind: reaction, write: users }
    view:    { kind: tally, write: users }
