tags:
  - name: Trending
    description: The targets that gained most, and those with the largest counts.
  - name: History
    description: A count's gains by day, for charts.

paths:
  /v1/trending/{type}/{counter}:
    get:
      operationId: listTrending
      tags: [Trending]
      summary: List the largest net gains
      description: For services, and for everyone where the counter's `list` and `read` are `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TrendingCounter"
        - $ref: "#/components/parameters/Hours"
        - $ref: "#/components/parameters/Tag"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/Trending" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/top/{type}/{counter}:
    get:
      operationId: listTop
      tags: [Trending]
      summary: List the largest counts
      description: For services, and for everyone where the counter's `list` and `read` are `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TopCounter"
        - $ref: "#/components/parameters/Tag"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/TopList" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}/{id}/counters/{counter}/history:
    get:
      operationId: getHistory
      tags: [History]
      summary: Show a count's net gain on each day
      description: >-
        For services, for the target's owner if they may read the count, and for everyone where the
        counter's `list` and `read` are `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/HistoryCounter"
        - $ref: "#/components/parameters/Days"
      responses:
        "200": { $ref: "#/components/responses/History" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    TrendingCounter:
      name: counter
      in: path
      required: true
      description: A counter that is declared with `trending`.
      schema: { type: string }
      example: like
    TopCounter:
      name: counter
      in: path
      required: true
      description: A counter that is declared with `top`.
      schema: { type: string }
      example: like
    HistoryCounter:
      name: counter
      in: path
      required: true
      description: A counter that is declared with `history`.
      schema: { type: string }
      example: like
    Hours:
      name: hours
      in: query
      description: How far to look back. The window may reach up to a twelfth further.
      schema: { type: integer, minimum: 1, maximum: 168, default: 24 }
    Tag:
      name: tag
      in: query
      description: Ranks only the targets that have this tag.
      schema: { $ref: "#/components/schemas/Id" }
    Days:
      name: days
      in: query
      description: How many days, today included, up to the counter's `history`. If left out, 30 or all that it keeps, whichever is less.
      schema: { type: integer, minimum: 1, maximum: 3660 }
      example: 7

  responses:
    Trending:
      description: The targets that gained, best first. It is up to 10 s old, but has none that is hidden or deleted.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Trending" }
    TopList:
      description: The targets with a count above zero, largest first. It is up to 10 s old, but has none that is hidden or deleted.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/TopList" }
    History:
      description: Every day that was asked for, oldest first, zeros too.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/History" }
    NotFound:
      content:
        application/problem+json:
          examples:
            not_trending:
              value: { title: Not Found, status: 404, code: not_trending, detail: "The counter like is not declared with trending: true." }
            not_top:
              value: { title: Not Found, status: 404, code: not_top, detail: "The counter like is not declared with top: true." }
            no_history:
              value: { title: Not Found, status: 404, code: no_history, detail: The counter like is not declared with a history. }

  schemas:
    Trending:
      type: object
      required: [items]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Place" }
        degraded: { type: boolean, description: "Present and true during a fault, when it may be older or incomplete." }
    TopList:
      type: object
      required: [items]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Place" }
        degraded: { type: boolean, description: "Present and true during a fault, when it may be older or incomplete." }
    Place:
      type: object
      description: A target in a ranking, with its count or its gain.
      required: [id, count]
      additionalProperties: true
      properties:
        id: { $ref: "#/components/schemas/Id" }
        count: { $ref: "#/components/schemas/Count" }
    History:
      type: object
      required: [items]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/DailyGain" }
    DailyGain:
      type: object
      description: A day's net gain, which may be negative.
      required: [day, count]
      additionalProperties: true
      properties:
        day: { type: string, format: date, description: In the zone of the setting `historyZone`. }
        count: { $ref: "#/components/schemas/Count" }
      examples:
        - { day: "2030-01-31", count: 12 }
