tags:
  - name: Admin monitoring
    description: On the admin listener. The state of a gateway, its settings, and its daily summaries.

paths:
  /health/live:
    get:
      operationId: getLiveness
      tags: [Admin monitoring]
      summary: Ask whether the process serves HTTP
      security: []
      responses:
        "200":
          description: It does.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Health" }
        default: { $ref: "#/components/responses/Other" }

  /metrics:
    get:
      operationId: getMetrics
      tags: [Admin monitoring]
      summary: Get the metrics
      security: []
      responses:
        "200":
          description: The metrics, in the text format of Prometheus.
          content:
            text/plain:
              schema: { type: string }
        default: { $ref: "#/components/responses/Other" }

  /admin/status:
    get:
      operationId: getStatus
      tags: [Admin monitoring]
      summary: Show the state of the stores
      description: Needs the right `monitor`. It answers even while they are down.
      security: [{ adminKey: [] }]
      responses:
        "200":
          description: The state as this gateway sees it.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/GatewayStatus" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        default: { $ref: "#/components/responses/Other" }

  /admin/key:
    get:
      operationId: getKey
      tags: [Admin monitoring]
      summary: Show the name and the rights of the caller's key
      description: For any admin key.
      security: [{ adminKey: [] }]
      responses:
        "200":
          description: The key.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/KeyRights" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        default: { $ref: "#/components/responses/Other" }

  /admin/types:
    get:
      operationId: listTypes
      tags: [Admin monitoring]
      summary: List the counters that the settings declare
      description: Needs the right `monitor`.
      security: [{ adminKey: [] }]
      responses:
        "200":
          description: Every counter of every type.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeclaredTypes" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        default: { $ref: "#/components/responses/Other" }

  /admin/traffic:
    get:
      operationId: getTraffic
      tags: [Admin monitoring]
      summary: Count this gateway's public requests
      description: Needs the right `monitor`.
      security: [{ adminKey: [] }]
      responses:
        "200":
          description: The totals since the gateway started.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Traffic" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        default: { $ref: "#/components/responses/Other" }

  /admin/trending/{type}/{counter}:
    get:
      operationId: adminListTrending
      tags: [Admin monitoring]
      summary: List the largest net gains
      description: Needs the right `monitor`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TrendingCounter"
        - $ref: "#/components/parameters/Hours"
        - $ref: "#/components/parameters/Tag"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/Trending" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/summaries:
    get:
      operationId: listSummaries
      tags: [Admin monitoring]
      summary: List the daily summaries, newest first
      description: Needs the right `monitor`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/SummaryLimit"
      responses:
        "200":
          description: The summaries, which are kept for 30 days.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SummaryPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    SummaryLimit:
      name: limit
      in: query
      description: The most days to return.
      schema: { type: integer, minimum: 1, maximum: 30, default: 7 }

  schemas:
    GatewayStatus:
      type: object
      required: [version, redis, postgres, replica, redisCause, postgresCause, replicaCause, partitions, backlog, silentGateways, deadLetters, hottest]
      additionalProperties: true
      properties:
        version: { type: string }
        redis:
          type: string
          description: "`up` if every partition can be used, `off` if no Redis is configured, or else `down`."
          x-extensible-enum: [up, down, "off"]
        postgres: { type: string, description: "`up` or `down`.", x-extensible-enum: [up, down] }
        replica:
          type: string
          description: "`up` while PostgreSQL's replica is in use, `off` if none is configured, or else `down`."
          x-extensible-enum: [up, down, "off"]
        redisCause: { type: [string, "null"], description: Why Redis is down. }
        postgresCause: { type: [string, "null"], description: Why PostgreSQL is down. }
        replicaCause: { type: [string, "null"], description: Why the replica is not in use. }
        workersDown:
          type: array
          description: The workers of Citus that do not answer. It is absent if there are none.
          items: { type: string }
        partitions: { type: integer, format: int64, description: "The number of Redis partitions that this gateway uses, or 0 without Redis." }
        backlog: { type: integer, format: int64, description: The acknowledged changes that PostgreSQL does not have yet. }
        silentGateways: { type: integer, format: int64, description: The gateways that stopped reporting in the last day while they held changes. }
        deadLetters: { type: integer, format: int64 }
        hottest:
          type: array
          description: The ten targets with the most writes.
          items: { $ref: "#/components/schemas/HotTarget" }
    HotTarget:
      type: object
      required: [type, id, rate, shards]
      additionalProperties: true
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        rate: { type: integer, format: int64, description: "Writes a second, on all gateways together." }
        shards: { type: integer, format: int64 }
    KeyRights:
      type: object
      required: [name, may]
      additionalProperties: true
      properties:
        name: { type: string }
        may:
          type: array
          description: Its rights, such as `monitor`, `moderate` and `operate`.
          items: { type: string, x-extensible-enum: [monitor, moderate, operate] }
    DeclaredTypes:
      type: object
      required: [dev, userType, counters]
      additionalProperties: true
      properties:
        dev: { type: boolean, description: Whether the gateway was started by `dev`. }
        userType: { type: string, description: The type whose ids are users. }
        counters:
          type: array
          items: { $ref: "#/components/schemas/DeclaredCounter" }
    DeclaredCounter:
      type: object
      required: [type, counter, kind, trending, historyDays]
      additionalProperties: true
      properties:
        type: { type: string }
        counter: { type: string }
        kind:
          type: string
          description: Such as `reaction`, `tally`, `exact`, `comments` or `rollup`.
          x-extensible-enum: [reaction, tally, exact, comments, rollup]
        trending: { type: boolean }
        historyDays: { type: integer, format: int64, description: 0 if it keeps no history. }
    Traffic:
      type: object
      required: [process, clockMillis, reads, writes, refused, failed, latency]
      additionalProperties: true
      properties:
        process: { type: string, description: Two replies can be subtracted only if they have the same one. }
        clockMillis: { type: integer, format: int64, description: "A monotonic clock, for the time between two replies." }
        reads: { type: integer, format: int64 }
        writes: { type: integer, format: int64 }
        refused: { type: integer, format: int64, description: The requests that got a 4xx. }
        failed: { type: integer, format: int64, description: The requests that got a 5xx. }
        latency:
          type: array
          items: { $ref: "#/components/schemas/LatencyBucket" }
    LatencyBucket:
      type: object
      required: [millis, within]
      additionalProperties: true
      properties:
        millis: { type: number, format: double }
        within: { type: integer, format: int64, description: The requests that took at most `millis`. }
    SummaryPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/SummaryEntry" }
        next: { type: [string, "null"], description: "Null, because one page holds them all." }
    SummaryEntry:
      type: object
      required: [summary, webhook]
      additionalProperties: true
      properties:
        summary: { $ref: "#/components/schemas/DailySummary" }
        webhook: { $ref: "#/components/schemas/WebhookDelivery" }
    WebhookDelivery:
      type: object
      required: [state, attempts, error]
      additionalProperties: true
      properties:
        state:
          type: string
          description: Such as `unsent`, `trying`, `sent` or `failed`.
          x-extensible-enum: [unsent, trying, sent, failed]
        attempts: { type: integer, format: int64 }
        error: { type: [string, "null"] }
    DailySummary:
      type: object
      description: The webhook gets this as its body.
      required: [day, reconcile, deadLetters, counters, text]
      additionalProperties: true
      properties:
        day: { type: string, format: date, description: The UTC date on which its reconcile was due. }
        reconcile: { $ref: "#/components/schemas/ReconcileSummary" }
        deadLetters: { $ref: "#/components/schemas/DeadLetterSummary" }
        counters:
          type: array
          items: { $ref: "#/components/schemas/CounterSummary" }
        text: { type: string, description: "A short form for a chat, without ids." }
    ReconcileSummary:
      type: object
      required: [state, checked, repaired]
      additionalProperties: true
      properties:
        state: { $ref: "#/components/schemas/JobState" }
        checked: { type: integer, format: int64 }
        repaired: { type: integer, format: int64 }
    DeadLetterSummary:
      type: object
      required: [total, inLastDay]
      additionalProperties: true
      properties:
        total: { type: integer, format: int64 }
        inLastDay: { type: integer, format: int64 }
    CounterSummary:
      type: object
      required: [type, counter, total, change, targets, top, rising]
      additionalProperties: true
      properties:
        type: { type: string }
        counter: { type: string }
        total: { type: integer, format: int64 }
        change: { type: [integer, "null"], format: int64, description: "Since the summary before, or null if that lacks the counter." }
        targets: { type: integer, format: int64, description: The targets whose count is not 0. }
        top:
          type: array
          description: The five largest counts.
          items: { $ref: "#/components/schemas/Place" }
        rising:
          type: [array, "null"]
          description: The five largest gains in 24 hours. Null if the counter is not `trending`, or took too long to rank.
          items: { $ref: "#/components/schemas/Place" }
