tags:
  - name: Exact counters
    description: Stock, balances and unread badges, which never go below zero.

paths:
  /v1/targets/{type}/{id}/counters/{counter}:
    get:
      operationId: getLevels
      tags: [Exact counters]
      summary: Show an exact counter
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/ExactType"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ExactCounter"
      responses:
        "200": { $ref: "#/components/responses/Levels" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    put:
      operationId: setTotal
      tags: [Exact counters]
      summary: Set the total
      description: For services. With `ownerMayReset`, the owner may set 0.
      parameters:
        - $ref: "#/components/parameters/ExactType"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ExactCounter"
        - $ref: "#/components/parameters/User"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewTotal" }
      responses:
        "200": { $ref: "#/components/responses/Levels" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/CannotApply" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}:
    put:
      operationId: reserve
      tags: [Exact counters]
      summary: Hold an amount, or extend the hold
      description: >-
        Safe to repeat with the same id and amount. With a longer `ttlSeconds` than it has had, a
        held reservation runs out that long after this call. The same or a shorter one changes nothing.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/ExactType"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ExactCounter"
        - $ref: "#/components/parameters/ReservationId"
        - $ref: "#/components/parameters/User"
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Hold" }
      responses:
        "200": { $ref: "#/components/responses/Reservation" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/CannotApply" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    get:
      operationId: getReservation
      tags: [Exact counters]
      summary: Show a reservation
      description: It is remembered for at least 7 days after it ends.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/ExactType"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ExactCounter"
        - $ref: "#/components/parameters/ReservationId"
      responses:
        "200": { $ref: "#/components/responses/Reservation" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}/confirm:
    post:
      operationId: confirmReservation
      tags: [Exact counters]
      summary: Take a held amount out of the total
      description: Safe to repeat.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/ExactType"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ExactCounter"
        - $ref: "#/components/parameters/ReservationId"
        - $ref: "#/components/parameters/User"
      responses:
        "200": { $ref: "#/components/responses/Reservation" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}/{id}/counters/{counter}/reservations/{reservation}/cancel:
    post:
      operationId: cancelReservation
      tags: [Exact counters]
      summary: Give a held amount back
      description: Safe to repeat.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/ExactType"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ExactCounter"
        - $ref: "#/components/parameters/ReservationId"
        - $ref: "#/components/parameters/User"
      responses:
        "200": { $ref: "#/components/responses/Reservation" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    ExactType:
      name: type
      in: path
      required: true
      description: A type that the settings declare.
      schema: { type: string }
      example: item
    ExactCounter:
      name: counter
      in: path
      required: true
      description: One of the type's exact counters.
      schema: { type: string }
      example: stock
    ReservationId:
      name: reservation
      in: path
      required: true
      description: An id of your choice, such as that of an order.
      schema: { $ref: "#/components/schemas/Id" }
      example: order-7

  responses:
    Levels:
      description: The counter as PostgreSQL has it.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Levels" }
    Reservation:
      description: The reservation.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Reservation" }
    Conflict:
      content:
        application/problem+json:
          examples:
            insufficient:
              value: { title: Conflict, status: 409, code: insufficient, detail: "Too little is available: 0." }
            below_held:
              value: { title: Conflict, status: 409, code: below_held, detail: "The total cannot be below the 2 that are held." }
            stale_revision:
              value: { title: Conflict, status: 409, code: stale_revision, detail: "The revision is now 4." }
            reservation_ended:
              value: { title: Conflict, status: 409, code: reservation_ended, detail: "The reservation is expired." }
    BadRequest:
      content:
        application/problem+json:
          examples:
            missing_key:
              value: { title: Bad Request, status: 400, code: missing_key, detail: "An addition to an exact counter needs an idempotency key." }
    NotFound:
      content:
        application/problem+json:
          examples:
            unknown_reservation:
              value: { title: Not Found, status: 404, code: unknown_reservation, detail: "There is no such reservation." }
    CannotApply:
      content:
        application/problem+json:
          examples:
            reservation_reused:
              value: { title: Unprocessable Entity, status: 422, code: reservation_reused, detail: "This reservation was made with an amount of 1." }

  schemas:
    Levels:
      type: object
      required: [total, held, available, revision]
      properties:
        total: { $ref: "#/components/schemas/Count" }
        held: { $ref: "#/components/schemas/Count" }
        available: { $ref: "#/components/schemas/Count" }
        revision: { type: integer, format: int64, description: Rises with each accepted write. }
    NewTotal:
      type: object
      additionalProperties: false
      required: [total]
      properties:
        total: { type: integer, format: int64, minimum: 0 }
        ifRevision: { type: integer, format: int64, minimum: 0, description: Refuse unless this is still the revision. }
      examples:
        - { total: 10 }
    Hold:
      type: object
      additionalProperties: false
      properties:
        amount: { type: integer, format: int64, minimum: 1, description: 1 if left out. }
        ttlSeconds: { type: integer, minimum: 1, maximum: 31536000, description: 600 if left out. }
      examples:
        - { amount: 2, ttlSeconds: 600 }
    Reservation:
      type: object
      required: [id, amount, state, expiresAt]
      properties:
        id: { $ref: "#/components/schemas/Id" }
        amount: { $ref: "#/components/schemas/Count" }
        state: { type: string, enum: [held, confirmed, cancelled, expired] }
        expiresAt: { $ref: "#/components/schemas/Time" }
