# An example settings file. Point TALLYGATE_CONFIG at a copy of it.
# Every value outside `types` is the default. docs/settings.md describes each setting.

listen: 127.0.0.1:8080       # the public API
adminListen: 127.0.0.1:9090  # health, status and admin

# Keep secrets out of this file. Put them in the environment, or in files of their own:
# serviceKeysFile: /run/secrets/service-keys
# adminKeysFile: /run/secrets/admin-keys
# keys:                      # keys with fewer rights; see docs/access.md
#   support: { keyFile: /run/secrets/support, may: [monitor, moderate] }

userType: user               # the type whose ids are users

# Each type lists its counters, in the order in which replies show them.
types:
  post:
    # A user holds at most one reaction of a group, so a dislike replaces a like.
    like:    { kind: reaction, group: vote, write: users, list: public, trending: true, history: 90d }
    dislike: { kind: reaction, group: vote, write: users }
    collect: { kind: reaction, write: users }
    view:    { kind: tally, write: users, oncePer: 1h }
    # Only backends may add shares, and each reply waits until PostgreSQL has the share.
    share:   { kind: tally, durable: true }
    comment: { kind: comments, write: users, list: public, events: true }
  user:
    follow:  { kind: reaction, write: users, self: false }
    following: { kind: rollup, given: [user.follow] }
    # Anyone sees the number of followers, but only the user sees the visits to their profile.
    visit:   { kind: tally, read: owner }
    unread:  { kind: exact, read: owner, ownerMayReset: true }
  item:
    stock:   { kind: exact, read: public }

postgres:
  # urlFile: /run/secrets/postgres-url
  # replicaUrlFile: /run/secrets/postgres-replica-url   # a standby for lists, rankings, history and exports
  connections: 8             # for each gateway

redis:
  # urlFile: /run/secrets/redis-url
  # caFile: /etc/ssl/redis-ca.pem
  maxBacklog: 500000         # how many changes may wait in Redis for PostgreSQL
  cacheTtl: 24h              # how long a target stays cached after its last write

# docs/access.md explains the sections `jwt`, `http` and `limits`.
jwt:
  # jwksUrl: https://id.example/.well-known/jwks.json
  # issuer: https://id.example/
  # audience: my-app
  # allowMissingAudience: true                # for an issuer whose tokens have no aud
  # requiredClaims: { is_anonymous: false }
  # secretsFile: /run/secrets/jwt-secrets     # HS256 secrets, one on each line
  userClaim: sub
  leeway: 30s

http:
  corsOrigins: []            # origins whose pages may call, such as https://app.example
  trustedProxies: []         # proxies whose X-Forwarded-For is trusted, such as 10.0.0.0/8
  publicMaxAge: 2s           # how long a CDN may keep an anonymous read
  idleTimeout: 2m
  bodyTimeout: 30s
  maxConnections: 20000
  maxStreams: 15000          # of live counts
  # tls: { certificateFile: /etc/ssl/chain.pem, keyFile: /run/secrets/key.pem }

limits:
  userWritesPerHour: 3600
  addressWritesPerMinute: 0  # 0 turns the limit off

sharding:                    # see docs/shards.md
  writesPerShard: 30000      # writes a second; 0 turns automatic splitting off
  splitAfter: 10s
  mergeAfter: 10m

reconcile:
  at: "03:00"                # a time in UTC, or off

summary:
  # webhookUrlFile: /run/secrets/summary-webhook

historyZone: UTC             # whose days a counter's history goes by, such as Europe/Berlin
logFormat: text              # or json
# eventLoops: 4              # the default is one for each core
shutdownDelay: 0s            # raise it, so that a load balancer notices a stop in time
