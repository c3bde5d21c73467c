tags:
  - name: Events
    description: Stored changes, for notifications and analytics.

paths:
  /v1/events:
    get:
      operationId: pollEvents
      tags: [Events]
      summary: Poll for stored changes, oldest first
      description: Without a cursor or `from` it starts at the oldest event that is kept. A key sees only its own types.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/EventTypes"
        - $ref: "#/components/parameters/EventCounters"
        - $ref: "#/components/parameters/From"
        - $ref: "#/components/parameters/EventLimit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": { $ref: "#/components/responses/EventPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/CursorExpired" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    EventTypes:
      name: type
      in: query
      description: Only the events of these types, as in `?type=post&type=user`.
      style: form
      explode: true
      schema:
        type: array
        items: { type: string }
    EventCounters:
      name: counter
      in: query
      description: Only the events of counters with these names, as in `?counter=like&counter=comment`.
      style: form
      explode: true
      schema:
        type: array
        items: { type: string }
    From:
      name: from
      in: query
      description: With `now` and no cursor, the reply has no events, and its `next` is the end of the feed.
      schema: { type: string, enum: [now] }
    EventLimit:
      name: limit
      in: query
      description: The most events to return.
      schema: { type: integer, minimum: 1, maximum: 1000, default: 50 }

  responses:
    EventPage:
      description: The next events, which may be none. With a filter, more may follow a page that is short or empty.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/EventPage" }
    CursorExpired:
      description: The poller was away for too long, and has missed events.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            cursor_expired:
              value: { title: Gone, status: 410, code: cursor_expired, detail: "Events after this cursor are past their 7 days, and are gone." }

  schemas:
    Event:
      type: object
      required: [event, type, id, counter, user, owner, delta, at]
      additionalProperties: true
      properties:
        event: { type: string, description: No other event has this id. }
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string }
        user: { type: [string, "null"], description: The acting user. }
        owner: { type: [string, "null"], description: "The target's present owner. In the user type, that user." }
        delta: { $ref: "#/components/schemas/Count" }
        at: { $ref: "#/components/schemas/Time" }
        comment: { type: string, description: Present on a comment's event. The comment's id. }
        parent: { type: [string, "null"], description: "Present with `comment`. The top of its thread, or null if it is the top." }
    EventPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Event" }
        next: { type: string, description: The `cursor` of the next poll. }
