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
    ChangeOp:
      type: string
      enum: [react, unreact, add]
    Change:
      type: object
      description: One write. `react` and `unreact` may have `at`, and `add` may have `delta` and `key`.
      required: [op, type, id, counter]
      additionalProperties: false
      properties:
        op: { $ref: "#/components/schemas/ChangeOp" }
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string }
        user: { $ref: "#/components/schemas/Id" }
        at: { $ref: "#/components/schemas/TapTime" }
        delta: { $ref: "#/components/schemas/Delta" }
        key:
          $ref: "#/components/schemas/Id"
          description: The addition's idempotency key.
      if: { properties: { op: { const: add } } }
      then: { not: { required: [at] } }
      else: { propertyNames: { not: { enum: [delta, key] } } }
    BatchResults:
      type: object
      required: [results]
      additionalProperties: true
      properties:
        results:
          type: array
          items: { $ref: "#/components/schemas/ChangeResult" }
    ChangeResult:
      type: object
      description: It has `target` if its `status` is 200, and `problem` otherwise.
      required: [status]
      additionalProperties: true
      properties:
        status: { type: integer, minimum: 200, maximum: 599 }
        target: { $ref: "#/components/schemas/Target" }
        problem: { $ref: "#/components/schemas/Problem" }
      if: { properties: { status: { const: 200 } } }
      then: { required: [target], not: { required: [problem] } }
      else: { required: [problem], not: { required: [target] }, properties: { status: { minimum: 400 } } }
