tags:
  - name: Events
    description: Stored changes, for notifications and analytics.

paths:
  /v1/events:
    get:
      operationId: pollEvents
      tags: [Events]
      summary: Poll for stored changes, oldest first
      description: Without a cursor it starts at the oldest event that is kept. A key sees only its own types.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": { $ref: "#/components/responses/EventPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "410": { $ref: "#/components/responses/CursorExpired" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  responses:
    EventPage:
      description: The next events, which may be none.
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
      required: [event, type, id, counter, user, delta, at]
      properties:
        event: { type: string, description: No other event has this id. }
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string }
        user: { type: [string, "null"], description: The acting user. }
        delta: { $ref: "#/components/schemas/Count" }
        at: { $ref: "#/components/schemas/Time" }
    EventPage:
      type: object
      required: [items, next]
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Event" }
        next: { type: string, description: The `cursor` of the next poll. }
