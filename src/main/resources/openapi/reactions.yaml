tags:
  - name: Reactions
    description: Likes, votes, bookmarks and follows, of which each user has at most one.

paths:
  /v1/targets/{type}/{id}/reactions/{counter}:
    put:
      operationId: react
      tags: [Reactions]
      summary: Set a reaction
      description: Replaces the user's other reaction in the counter's group. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ReactionCounter"
        - $ref: "#/components/parameters/ActingUser"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Prefer"
      responses:
        "200": { $ref: "#/components/responses/Written" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "422": { $ref: "#/components/responses/CannotApply" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    delete:
      operationId: unreact
      tags: [Reactions]
      summary: Clear a reaction
      description: Clears the counter's group, whichever reaction the user held. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ReactionCounter"
        - $ref: "#/components/parameters/ActingUser"
        - $ref: "#/components/parameters/At"
        - $ref: "#/components/parameters/Prefer"
      responses:
        "200": { $ref: "#/components/responses/Written" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "422": { $ref: "#/components/responses/CannotApply" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    get:
      operationId: listReactors
      tags: [Reactions]
      summary: List who reacted
      description: For services, and for everyone where the counter's `list` is `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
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
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/users/{user}/reactions/{type}/{counter}:
    get:
      operationId: listReactedTo
      tags: [Reactions]
      summary: List what a user reacted to
      description: For that user, and for services. Hidden and deleted targets are left out.
      parameters:
        - name: user
          in: path
          required: true
          description: The user's id.
          schema: { $ref: "#/components/schemas/Id" }
          example: ada
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/ReactionCounter"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of the reactions that PostgreSQL has, newest first.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/ReactedToPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    ReactionCounter:
      name: counter
      in: path
      required: true
      description: One of the type's reactions.
      schema: { type: string }
      example: like
    At:
      name: at
      in: query
      description: When the user tapped. With it, taps may arrive in any order.
      schema: { $ref: "#/components/schemas/TapTime" }

  schemas:
    TapTime:
      type: string
      format: date-time
      description: >-
        The later tap stands, and at equal times the removal does. A time over 7 days old gets 422. A
        tap that is dated ahead keeps its place among its phone's own taps, and counts from the time
        when it first arrived. The gateway also takes a number of milliseconds since 1970 here.
    Reactor:
      type: object
      required: [user, at]
      additionalProperties: true
      properties:
        user: { $ref: "#/components/schemas/Id" }
        at: { $ref: "#/components/schemas/Time" }
    ReactorPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Reactor" }
        next: { $ref: "#/components/schemas/Next" }
    ReactedTo:
      type: object
      required: [id, at]
      additionalProperties: true
      properties:
        id: { $ref: "#/components/schemas/Id" }
        at: { $ref: "#/components/schemas/Time" }
    ReactedToPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/ReactedTo" }
        next: { $ref: "#/components/schemas/Next" }
