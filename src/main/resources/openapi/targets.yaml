tags:
  - name: Targets
    description: Counts of every kind, with the caller's own reactions.

paths:
  /v1/targets/{type}/{id}:
    get:
      operationId: getTarget
      tags: [Targets]
      summary: Show a target
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/User"
      responses:
        "200":
          description: The target. One that nobody has written to has zeros.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Target" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}:
    get:
      operationId: getTargets
      tags: [Targets]
      summary: Show up to 100 targets
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - name: id
          in: query
          description: The targets' ids, as in `?id=7&id=42`.
          style: form
          explode: true
          schema:
            type: array
            maxItems: 100
            items: { $ref: "#/components/schemas/Id" }
          example: ["7", "42"]
        - $ref: "#/components/parameters/User"
      responses:
        "200":
          description: One entry for each id, in the order asked.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Feed" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  responses:
    Written:
      description: The target after the write.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Target" }

  schemas:
    Target:
      type: object
      required: [type, id, counts]
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counts:
          type: object
          description: Each counter that the caller may read, zeros too.
          additionalProperties: { $ref: "#/components/schemas/Count" }
        mine:
          type: [array, "null"]
          items: { type: string }
          description: Present with a user. Their reactions, or null while a fault hides them.
        changed:
          type: boolean
          description: Present on writes. Whether this request changed anything.
        degraded:
          type: boolean
          description: Present and true during a fault, when the answer may be stale.
      examples:
        - { type: post, id: "42", counts: { like: 12, dislike: 1, view: 907 }, mine: [like] }
    HiddenTarget:
      type: object
      description: Stands in for a target that is hidden or deleted, or that no store can answer for.
      required: [type, id, problem]
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        problem: { $ref: "#/components/schemas/Problem" }
    Feed:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            oneOf:
              - $ref: "#/components/schemas/Target"
              - $ref: "#/components/schemas/HiddenTarget"
