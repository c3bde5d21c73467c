tags:
  - name: Tallies
    description: Views, shares and other sums.

paths:
  /v1/targets/{type}/{id}/counters/{counter}:
    post:
      operationId: add
      tags: [Tallies]
      summary: Add to a counter
      description: >-
        Safe to repeat only with an `Idempotency-Key`. With `oncePer`, an acting user counts once in
        each period whatever their key, and with `write: anyone` so does each address that sends no
        credentials.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/TallyCounter"
        - $ref: "#/components/parameters/User"
        - $ref: "#/components/parameters/IdempotencyKey"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Addition" }
      responses:
        "200": { $ref: "#/components/responses/Written" }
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

components:
  parameters:
    TallyCounter:
      name: counter
      in: path
      required: true
      description: One of the type's tallies or exact counters.
      schema: { type: string }
      example: view

  schemas:
    Delta:
      type: integer
      format: int64
      description: How much to add; 1 if left out. It may be negative. A user may add only 1.
      minimum: -9007199254740991
      maximum: 9007199254740991
      examples: [1]
    Addition:
      type: object
      additionalProperties: false
      properties:
        delta: { $ref: "#/components/schemas/Delta" }
      examples:
        - { delta: 1 }
