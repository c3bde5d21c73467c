tags:
  - name: Owners and states
    description: Who owns a target, and whether it is open, locked, hidden or deleted.

paths:
  /v1/targets/{type}/{id}/metadata:
    get:
      operationId: getMetadata
      tags: [Owners and states]
      summary: Show a target's state, owner and tags
      description: It also answers for a deleted target.
      security: [{ serviceKey: [] }]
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
      operationId: changeMetadata
      tags: [Owners and states]
      summary: Change a target's state, owner or tags
      description: >-
        It changes the fields that it names, and holds on every gateway once it is answered. Safe to
        repeat. Once a deleted target's rows are gone, the state `open` frees its id.
      security: [{ serviceKey: [] }]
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

  /v1/targets/{type}/{id}:
    delete:
      operationId: deleteTarget
      tags: [Owners and states]
      summary: Delete a target, with its reactions, counts and comments
      description: For services, and for its owner. Safe to repeat, and cannot be undone.
      parameters:
        - $ref: "#/components/parameters/Type"
        - name: id
          in: path
          required: true
          description: The target's id.
          schema: { $ref: "#/components/schemas/Id" }
          example: scrap
      responses:
        "204": { description: It is deleted. Its rows go in the background. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  responses:
    Metadata:
      description: The target's metadata.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Metadata" }

  schemas:
    TargetState:
      type: string
      enum: [open, locked, hidden, deleted]
      description: >-
        Users cannot write to a locked target. A hidden one exists only for services and its owner,
        and a deleted one for nobody.
    Tags:
      type: array
      maxItems: 8
      items: { $ref: "#/components/schemas/Id" }
    Metadata:
      type: object
      required: [state, owner, tags]
      additionalProperties: true
      properties:
        state: { $ref: "#/components/schemas/TargetState" }
        owner: { type: [string, "null"], description: "A user. In the user type, it is the target's own id." }
        tags: { $ref: "#/components/schemas/Tags" }
    MetadataChange:
      type: object
      additionalProperties: false
      properties:
        state: { $ref: "#/components/schemas/TargetState" }
        owner: { type: [string, "null"], description: Null clears it. }
        # Were it not nullable, a generated Java client would send [] unasked, and so clear the tags.
        tags:
          type: [array, "null"]
          description: Replaces all of them. Null clears them.
          maxItems: 8
          items: { $ref: "#/components/schemas/Id" }
      examples:
        - { owner: bo, tags: [cats] }
