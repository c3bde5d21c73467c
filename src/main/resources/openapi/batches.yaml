tags:
  - name: Batches
    description: Many writes in one request, such as an app's offline queue.

paths:
  /v1/changes:
    post:
      operationId: applyChanges
      tags: [Batches]
      summary: Make up to 500 writes
      description: >-
        Changes apply in order and independently. Each result has the status that its change would
        get alone, 429 and 503 included, so look at every one. An overloaded gateway may answer
        503 for the whole batch.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/User"
        - $ref: "#/components/parameters/Prefer"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Batch" }
      responses:
        "200":
          description: One result for each change, in order.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/BatchResults" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  schemas:
    Batch:
      type: object
      required: [changes]
      additionalProperties: false
      properties:
        changes:
          type: array
          maxItems: 500
          items: { $ref: "#/components/schemas/Change" }
      examples:
        - changes:
            - { op: react, type: post, id: "42", counter: like, user: ada }
            - { op: add, type: post, id: "42", counter: view, key: visit-82 }
    Change:
      oneOf:
        - $ref: "#/components/schemas/ReactionChange"
        - $ref: "#/components/schemas/AdditionChange"
    ReactionChange:
      type: object
      required: [op, type, id, counter]
      additionalProperties: false
      properties:
        op: { type: string, enum: [react, unreact] }
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string }
        user: { $ref: "#/components/schemas/Id" }
        at: { $ref: "#/components/schemas/TapTime" }
    AdditionChange:
      type: object
      required: [op, type, id, counter]
      additionalProperties: false
      properties:
        op: { type: string, enum: [add] }
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string }
        user: { $ref: "#/components/schemas/Id" }
        delta: { $ref: "#/components/schemas/Delta" }
        key:
          $ref: "#/components/schemas/Id"
          description: The addition's idempotency key.
    BatchResults:
      type: object
      required: [results]
      properties:
        results:
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/AppliedChange"
              - $ref: "#/components/schemas/FailedChange"
    AppliedChange:
      type: object
      required: [status, target]
      properties:
        status: { type: integer, const: 200 }
        target: { $ref: "#/components/schemas/Target" }
    FailedChange:
      type: object
      required: [status, problem]
      properties:
        status: { type: integer, minimum: 400, maximum: 599 }
        problem: { $ref: "#/components/schemas/Problem" }
