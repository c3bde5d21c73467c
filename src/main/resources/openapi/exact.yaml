tags:
  - name: Exact counters
    description: Stock, balances and unread badges, which never go below zero.
  - name: Carts
    description: Reservations of several exact counters, which are held and ended together.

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
      summary: Set the total, or the cap for each user
      description: For services. With `ownerMayReset`, the owner may set a total of 0.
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
        The buyer is the acting user. Where `maxPerUser` is set, a call with none gets `missing_user`.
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

  /v1/reservations/{reservation}:
    put:
      operationId: holdCart
      tags: [Carts]
      summary: Hold every line or none, or extend the hold
      description: >-
        Safe to repeat with the same id, lines and user. A longer `ttlSeconds` extends it, as for one
        reservation. If a line's counter has a `maxPerUser`, a cart with no user gets `missing_user`.
        The key must cover the type of every line, here and in the other calls for a cart.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/CartId"
        - $ref: "#/components/parameters/User"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewCart" }
      responses:
        "200": { $ref: "#/components/responses/Cart" }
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
      operationId: getCart
      tags: [Carts]
      summary: Show a cart
      description: It is remembered for at least 7 days after it ends.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/CartId"
      responses:
        "200": { $ref: "#/components/responses/Cart" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/reservations/{reservation}/confirm:
    post:
      operationId: confirmCart
      tags: [Carts]
      summary: Take every held line out of its total
      description: Safe to repeat.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/CartId"
        - $ref: "#/components/parameters/User"
      responses:
        "200": { $ref: "#/components/responses/Cart" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/reservations/{reservation}/cancel:
    post:
      operationId: cancelCart
      tags: [Carts]
      summary: Give every held line back
      description: Safe to repeat. If a line's target was deleted, it still frees the others.
      security: [{ serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/CartId"
        - $ref: "#/components/parameters/User"
      responses:
        "200": { $ref: "#/components/responses/Cart" }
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
    CartId:
      name: reservation
      in: path
      required: true
      description: An id of your choice, which no other cart has.
      schema: { $ref: "#/components/schemas/Id" }
      example: order-8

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
    Cart:
      description: The cart.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Cart" }
    Conflict:
      content:
        application/problem+json:
          examples:
            insufficient:
              value: { title: Conflict, status: 409, code: insufficient, detail: "Too little is available: 0." }
            over_user_limit:
              value: { title: Conflict, status: 409, code: over_user_limit, detail: "A user may have 2, and this one may take 0 more." }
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
      additionalProperties: true
      properties:
        total: { $ref: "#/components/schemas/Count" }
        held: { $ref: "#/components/schemas/Count" }
        available: { $ref: "#/components/schemas/Count" }
        revision: { type: integer, format: int64, description: Rises with each accepted write. }
        maxPerUser: { type: integer, format: int64, minimum: 1, description: Present only while a cap is set. }
    NewTotal:
      type: object
      additionalProperties: false
      properties:
        total: { type: integer, format: int64, minimum: 0, description: Required unless `maxPerUser` is given. }
        maxPerUser:
          type: [integer, "null"]
          format: int64
          minimum: 1
          description: >-
            Caps what one user holds and has bought, by reservations and carts together. Null lifts
            the cap. If left out, the cap stays as it is.
        ifRevision: { type: integer, format: int64, minimum: 0, description: Refuse unless this is still the revision. }
      examples:
        - { total: 10 }
        - { total: 10, maxPerUser: 2 }
        - { maxPerUser: null }
    Hold:
      type: object
      additionalProperties: false
      properties:
        amount: { type: integer, format: int64, minimum: 1, description: 1 if left out. }
        ttlSeconds: { type: integer, format: int64, minimum: 1, maximum: 31536000, description: 600 if left out. }
      examples:
        - { amount: 2, ttlSeconds: 600 }
    ReservationState:
      type: string
      enum: [held, confirmed, cancelled, expired]
    Reservation:
      type: object
      required: [id, amount, state, expiresAt]
      additionalProperties: true
      properties:
        id: { $ref: "#/components/schemas/Id" }
        amount: { $ref: "#/components/schemas/Count" }
        state: { $ref: "#/components/schemas/ReservationState" }
        expiresAt: { $ref: "#/components/schemas/Time" }
    NewCart:
      type: object
      additionalProperties: false
      required: [lines]
      properties:
        user: { type: string, description: "The buyer, who may be named as `?user=` instead." }
        ttlSeconds: { type: integer, format: int64, minimum: 1, maximum: 31536000, description: 600 if left out. }
        lines:
          type: array
          description: Lines for the same counter of the same target become one, with the sum of their amounts.
          minItems: 1
          maxItems: 50
          items: { $ref: "#/components/schemas/NewCartLine" }
      examples:
        - { user: ada, ttlSeconds: 600, lines: [{ type: item, id: "42", counter: stock, amount: 2 }] }
    NewCartLine:
      type: object
      additionalProperties: false
      required: [type, id, counter]
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string, description: One of the type's exact counters. }
        amount: { type: integer, format: int64, minimum: 1, description: 1 if left out. }
    Cart:
      type: object
      required: [id, state, expiresAt, lines]
      additionalProperties: true
      properties:
        id: { $ref: "#/components/schemas/Id" }
        state: { $ref: "#/components/schemas/ReservationState" }
        expiresAt: { $ref: "#/components/schemas/Time" }
        lines:
          type: array
          items: { $ref: "#/components/schemas/CartLine" }
    CartLine:
      type: object
      required: [type, id, counter, amount]
      additionalProperties: true
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string }
        amount: { $ref: "#/components/schemas/Count" }
