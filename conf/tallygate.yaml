# An example settings file. Point TALLYGATE_CONFIG at a copy of it.
# Outside `types`, every value shown is the default. See docs/settings.md.

listen: 127.0.0.1:8080       # the public API
adminListen: 127.0.0.1:9090  # health, status and admin

# Secrets are best left to the environment, or to files of their own:
# serviceKeysFile: /run/secrets/service-keys
# adminKeysFile: /run/secrets/admin-keys

# Each type lists its counters, in the order in which replies show them.
types:
  post:
    # A user holds one reaction of a group, so a dislike replaces a like.
    like:    { kind: reaction, group: vote, write: users, list: public, trending: true }
    dislike: { kind: reaction, group: vote, write: users }
    collect: { kind: reaction, write: users }
    view:    { kind: tally, write: users }
    # Only backends add shares, and each is in PostgreSQL before its reply.
    share:   { kind: tally, durable: true }
    comment: { kind: comments, write: users, list: public, events: true }
  user:
    follow:  { kind: reaction, write: users }
    # The public sees followers, but not how often a profile was opened.
    visit:   { kind: tally, read: owner }
    unread:  { kind: exact, read: owner, ownerMayReset: true }
  item:
    stock:   { kind: exact, read: public }

postgres:
  # urlFile: /run/secrets/postgres-url
  connections: 8             # for each gateway

redis:
  # urlFile: /run/secrets/redis-url
  # caFile: /etc/ssl/redis-ca.pem
  maxBacklog: 500000         # changes that may wait for PostgreSQL
  cacheTtl: 24h              # how long a quiet target stays cached

# Users' tokens and the next two sections are explained in docs/access.md.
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
  corsOrigins: []            # pages that may call, such as https://app.example
  trustedProxies: []         # whose X-Forwarded-For is believed, such as 10.0.0.0/8
  publicMaxAge: 2s           # how long a CDN may keep an anonymous read
  idleTimeout: 2m
  bodyTimeout: 30s
  maxConnections: 20000
  # tls: { certificateFile: /etc/ssl/chain.pem, keyFile: /run/secrets/key.pem }

limits:
  userWritesPerHour: 3600
  addressWritesPerMinute: 0  # 0 is off

sharding:                    # see docs/shards.md
  writesPerShard: 30000      # a second; 0 is off
  splitAfter: 10s
  mergeAfter: 10m

reconcile:
  at: "03:00"                # UTC, or off

summary:
  # webhookUrlFile: /run/secrets/summary-webhook

logFormat: text              # or json
# eventLoops: 4              # one for each core unless set
shutdownDelay: 0s            # raise it to let a load balancer notice first
