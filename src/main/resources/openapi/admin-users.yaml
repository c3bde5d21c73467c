tags:
  - name: Admin users
    description: On the admin listener. Inspect, ban, export, merge and erase users. All need the right `moderate`.

paths:
  /admin/users/{user}/reactions/{type}/{counter}:
    get:
      operationId: adminListReactedTo
      tags: [Admin users]
      summary: List what a user reacted to
      description: Hidden targets are listed too.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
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

  /admin/users/{user}/comments/{type}:
    get:
      operationId: adminListUserComments
      tags: [Admin users]
      summary: List a user's comments, newest first
      description: Those on hidden targets are listed too.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": { $ref: "#/components/responses/UserCommentPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/users/{user}/ban:
    get:
      operationId: getBan
      tags: [Admin users]
      summary: Show whether a user is banned
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
      responses:
        "200": { $ref: "#/components/responses/Ban" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    put:
      operationId: banUser
      tags: [Admin users]
      summary: Ban a user
      description: Within 2 s, every gateway answers the user's writes with `user_banned`. It removes nothing.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
      responses:
        "200": { $ref: "#/components/responses/Ban" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    delete:
      operationId: unbanUser
      tags: [Admin users]
      summary: Lift a ban
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
      responses:
        "200": { $ref: "#/components/responses/Ban" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/users/{user}/export:
    get:
      operationId: exportUser
      tags: [Admin users]
      summary: Download all that is stored of a user
      description: The reply is streamed. If a store fails part of the way, the connection is reset.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
      responses:
        "200":
          description: JSON Lines, of which each is a `UserExportLine`.
          content:
            application/x-ndjson:
              schema: { type: string, format: binary }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/users/{user}/merge:
    post:
      operationId: mergeUser
      tags: [Admin users]
      summary: Give a user's reactions, comments and targets to another
      description: Where both have reacted, the later tap stands. This cannot be undone.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/UserMerge" }
      responses:
        "202": { $ref: "#/components/responses/StartedJob" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/users/{user}:
    delete:
      operationId: eraseUser
      tags: [Admin users]
      summary: Erase a user
      description: It takes a second to answer, and cannot be undone. A ban stays.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/UserId"
      responses:
        "202": { $ref: "#/components/responses/StartedJob" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    UserId:
      name: user
      in: path
      required: true
      description: The user's id.
      schema: { $ref: "#/components/schemas/Id" }
      example: guest-7

  responses:
    Ban:
      description: Whether the user is banned now.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Ban" }

  schemas:
    Ban:
      type: object
      required: [banned]
      additionalProperties: true
      properties:
        banned: { type: boolean }
    UserMerge:
      type: object
      required: [into]
      additionalProperties: false
      properties:
        into:
          $ref: "#/components/schemas/Id"
          description: The user who gets them.
      examples:
        - { into: ada }
    UserExportLine:
      type: object
      description: >-
        One line of an export. The first is of the kind `user`. Each of the others has `type` and `id`,
        and `counter` unless it is a `target`.
      required: [kind]
      additionalProperties: true
      properties:
        kind:
          type: string
          description: Such as `user`, `count`, `reaction`, `removal`, `comment`, `addition`, `event` or `target`.
          x-extensible-enum: [user, count, reaction, removal, comment, addition, event, target]
        type: { type: [string, "null"], description: Null for a `removal`. }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: [string, "null"], description: Null for a `removal`. }
        user: { type: string, description: Of a `user` or a `comment`. }
        banned: { type: boolean, description: Of a `user`. }
        value: { type: integer, format: int64, description: Of a `count` of the user's own target. }
        at: { type: [string, "null"], format: date-time, description: Null for an `addition` that counts once in a period. }
        comment: { type: string, description: The id of a `comment`. }
        text: { type: string, description: Of a `comment`. }
        parent: { type: [string, "null"], description: The top of a `comment`'s thread. }
        replies: { type: integer, format: int64, description: Of a `comment`. }
        editedAt: { type: [string, "null"], format: date-time, description: "Of a `comment`, and null unless it was edited." }
        delta: { type: integer, format: int64, description: Of an `addition` or an `event`. }
        key: { type: [string, "null"], description: The idempotency key of an `addition`. }
        state: { $ref: "#/components/schemas/TargetState" }
        tags: { $ref: "#/components/schemas/Tags" }
