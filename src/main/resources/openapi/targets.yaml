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
      description: >-
        With `Accept: text/event-stream` the reply stays open, and brings each change. A gateway that
        has no room for another stream answers 503.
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
        "200": { $ref: "#/components/responses/Feed" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets:
    get:
      operationId: getMixedTargets
      tags: [Targets]
      summary: Show up to 100 targets of any types
      description: >-
        With `Accept: text/event-stream` the reply stays open, and brings each change. A gateway that
        has no room for another stream answers 503.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - name: target
          in: query
          description: Each is a type and an id, as in `?target=post/7&target=user/ada`. The first `/` ends the type.
          style: form
          explode: true
          schema:
            type: array
            maxItems: 100
            items: { type: string }
          example: [post/7, post/42]
        - $ref: "#/components/parameters/User"
      responses:
        "200": { $ref: "#/components/responses/Feed" }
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
    Feed:
      description: One entry for each target, in the order asked.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Feed" }
        text/event-stream:
          schema: { $ref: "#/components/schemas/FeedStream" }

  schemas:
    Counts:
      type: object
      description: Each counter that the caller may read, zeros too.
      additionalProperties: { $ref: "#/components/schemas/Count" }
    OwnReactions:
      type: [array, "null"]
      items: { type: string }
      description: Present with a user. Their reactions, or null while a fault hides them.
    Target:
      type: object
      required: [type, id, counts]
      additionalProperties: true
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counts: { $ref: "#/components/schemas/Counts" }
        mine: { $ref: "#/components/schemas/OwnReactions" }
        changed:
          type: boolean
          description: Present on writes. Whether this request changed anything.
        degraded:
          type: boolean
          description: Present and true during a fault, when the answer may be stale.
      examples:
        - { type: post, id: "42", counts: { like: 12, dislike: 1, view: 907 }, mine: [like] }
    FeedEntry:
      type: object
      description: >-
        It has `counts`, as a `Target` does. A target that is hidden or deleted, or that no store can
        answer for, has only `type`, `id` and `problem`.
      required: [type, id]
      additionalProperties: true
      properties:
        type: { type: string }
        id: { $ref: "#/components/schemas/Id" }
        counts: { $ref: "#/components/schemas/Counts" }
        mine: { $ref: "#/components/schemas/OwnReactions" }
        degraded:
          type: boolean
          description: Present and true during a fault, when the answer may be stale.
        problem: { $ref: "#/components/schemas/Problem" }
      if: { required: [problem] }
      then: { propertyNames: { not: { enum: [counts, mine, degraded] } } }
      else: { required: [counts] }
    Feed:
      type: object
      required: [items]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/FeedEntry" }
    FeedStream:
      type: string
      description: >-
        Server-sent events named `targets`, whose data is a `Feed` without `mine`. The first has every
        target. Later ones have those that changed, at most one event a second and within 2 s. A
        target that the caller may no longer see is sent once, with a `problem`. The stream ends when
        its token expires or its gateway stops, so connect again.
      examples:
        - "event: targets\ndata: {\"items\":[{\"type\":\"post\",\"id\":\"42\",\"counts\":{\"like\":12}}]}\n\n"
