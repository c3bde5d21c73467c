tags:
  - name: Admin targets
    description: On the admin listener. Inspect, moderate, merge and shard targets.

paths:
  /admin/targets/{type}/{id}:
    get:
      operationId: adminGetTarget
      tags: [Admin targets]
      summary: Show a target with all of its counts
      description: Needs the right `monitor` or `moderate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/User"
      responses:
        "200":
          description: The target, even if it is hidden.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Target" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    delete:
      operationId: adminDeleteTarget
      tags: [Admin targets]
      summary: Delete a target, with its reactions, counts and comments
      description: Needs the right `moderate`. Safe to repeat, and cannot be undone.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/DeletedTargetId"
      responses:
        "202": { $ref: "#/components/responses/StartedJob" }
        "204": { description: It was deleted before. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/targets/{type}/{id}/metadata:
    get:
      operationId: adminGetMetadata
      tags: [Admin targets]
      summary: Show a target's state, owner and tags
      description: Needs the right `monitor` or `moderate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
      responses:
        "200": { $ref: "#/components/responses/Metadata" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    patch:
      operationId: adminChangeMetadata
      tags: [Admin targets]
      summary: Change a target's state, owner or tags
      description: Needs the right `moderate`. It works as `changeMetadata` does.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/MetadataChange" }
      responses:
        "200": { $ref: "#/components/responses/Metadata" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/targets/{type}/{id}/reactions/{counter}:
    get:
      operationId: adminListReactors
      tags: [Admin targets]
      summary: List who reacted
      description: Needs the right `monitor` or `moderate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ReactionCounter"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of the reactions that PostgreSQL has, newest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ReactorPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/targets/{type}/{id}/counters/{counter}/history:
    get:
      operationId: adminGetHistory
      tags: [Admin targets]
      summary: Show a count's net gain on each day
      description: Needs the right `monitor` or `moderate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/HistoryCounter"
        - $ref: "#/components/parameters/Days"
      responses:
        "200": { $ref: "#/components/responses/History" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/targets/{type}/{id}/merge:
    post:
      operationId: mergeTarget
      tags: [Admin targets]
      summary: Merge a target into another of its type
      description: >-
        Needs the right `moderate`. Its reactions, tallies and comments move, and it counts as deleted
        at once. This cannot be undone.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/MergedTargetId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/TargetMerge" }
      responses:
        "202": { $ref: "#/components/responses/StartedJob" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/targets/{type}/{id}/shards:
    get:
      operationId: getShards
      tags: [Admin targets]
      summary: Show the number of a target's shards
      description: Needs the right `monitor` or `moderate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
      responses:
        "200": { $ref: "#/components/responses/Shards" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    put:
      operationId: setShards
      tags: [Admin targets]
      summary: Set the number of a target's shards
      description: Needs the right `moderate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/ShardsChange" }
      responses:
        "200": { $ref: "#/components/responses/Shards" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    DeletedTargetId:
      name: id
      in: path
      required: true
      description: The target's id.
      schema: { $ref: "#/components/schemas/Id" }
      example: spam
    MergedTargetId:
      name: id
      in: path
      required: true
      description: The id of the target that goes away.
      schema: { $ref: "#/components/schemas/Id" }
      example: duplicate

  responses:
    Shards:
      description: The number of shards.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Shards" }

  schemas:
    TargetMerge:
      type: object
      required: [into]
      additionalProperties: false
      properties:
        into:
          $ref: "#/components/schemas/Id"
          description: The id of the target that stays.
      examples:
        - { into: "42" }
    Shards:
      type: object
      required: [shards]
      additionalProperties: true
      properties:
        shards: { type: integer, format: int64, minimum: 1 }
    ShardsChange:
      type: object
      required: [shards]
      additionalProperties: false
      properties:
        shards: { type: integer, format: int64, minimum: 1, maximum: 64 }
      examples:
        - { shards: 1 }
