tags:
  - name: Comments
    description: Threads of two levels.

paths:
  /v1/targets/{type}/{id}/comments:
    post:
      operationId: postComment
      tags: [Comments]
      summary: Post a comment or a reply
      description: Safe to repeat only with an `Idempotency-Key`. A repeat gets 200.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/ActingUser"
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/NewComment" }
      responses:
        "200": { $ref: "#/components/responses/PostedComment" }
        "201": { $ref: "#/components/responses/PostedComment" }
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
    get:
      operationId: listThreads
      tags: [Comments]
      summary: List top-level comments, newest or most liked first
      description: For services, and for everyone where the counter's `list` is `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/User"
        - $ref: "#/components/parameters/CommentOrder"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": { $ref: "#/components/responses/CommentPage" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}/{id}/comments/{comment}:
    get:
      operationId: getComment
      tags: [Comments]
      summary: Show a comment
      description: For services, and for everyone where the counter's `list` is `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/CommentId"
        - $ref: "#/components/parameters/User"
      responses:
        "200": { $ref: "#/components/responses/Comment" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    patch:
      operationId: editComment
      tags: [Comments]
      summary: Change a comment's text
      description: For its author. Safe to repeat.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/CommentId"
        - $ref: "#/components/parameters/ActingUser"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/CommentEdit" }
      responses:
        "200": { $ref: "#/components/responses/Comment" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "409": { $ref: "#/components/responses/Conflict" }
        "410": { $ref: "#/components/responses/Deleted" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
    delete:
      operationId: deleteComment
      tags: [Comments]
      summary: Delete a comment
      description: For its author, the target's owner and services, even while the target is locked. Its replies stay.
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/CommentId"
        - $ref: "#/components/parameters/User"
      responses:
        "204": { description: It is deleted. }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "429": { $ref: "#/components/responses/RateLimited" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/targets/{type}/{id}/comments/{comment}/replies:
    get:
      operationId: listReplies
      tags: [Comments]
      summary: List a thread's replies, oldest first
      description: For services, and for everyone where the counter's `list` is `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TargetId"
        - $ref: "#/components/parameters/CommentId"
        - $ref: "#/components/parameters/User"
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200": { $ref: "#/components/responses/CommentPage" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "410": { $ref: "#/components/responses/Deleted" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/users/{user}/comments/{type}:
    get:
      operationId: listUserComments
      tags: [Comments]
      summary: List a user's comments, newest first
      description: For that user and for services. It leaves out those on hidden and deleted targets.
      parameters:
        - $ref: "#/components/parameters/Author"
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

components:
  parameters:
    CommentId:
      name: comment
      in: path
      required: true
      description: The comment's id.
      schema: { $ref: "#/components/schemas/Id" }
      example: "1"
    Author:
      name: user
      in: path
      required: true
      description: The user who wrote them.
      schema: { $ref: "#/components/schemas/Id" }
      example: ada
    CommentOrder:
      name: order
      in: query
      description: >-
        `top` is most liked first, and then newest. It needs comments that are declared with `likes`,
        and a service unless that count is public. Its pages may repeat or miss a comment whose likes
        change meanwhile.
      schema: { type: string, enum: [newest, top], default: newest }

  responses:
    Comment:
      description: The comment.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Comment" }
    PostedComment:
      description: The comment.
      headers:
        Location:
          required: true
          schema: { type: string }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Comment" }
    CommentPage:
      description: A page of comments.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/CommentPage" }
    UserCommentPage:
      description: A page of one user's comments.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/UserCommentPage" }
    NotFound:
      content:
        application/problem+json:
          examples:
            unknown_comment:
              value: { title: Not Found, status: 404, code: unknown_comment, detail: "This target has no such comment." }

  schemas:
    NewComment:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: { type: string, minLength: 1, maxLength: 10000 }
        parent: { type: [string, "null"], description: The comment that this one answers. }
      examples:
        - { text: Well said. }
    CommentEdit:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: { type: string, minLength: 1, maxLength: 10000 }
      examples:
        - { text: Very well said. }
    Comment:
      type: object
      required: [id, user, text, parent, at, replies]
      additionalProperties: true
      properties:
        id: { $ref: "#/components/schemas/Id" }
        user: { type: [string, "null"], description: Null once it is deleted. }
        text: { type: [string, "null"], description: Null once it is deleted. }
        parent: { type: [string, "null"], description: The top of its thread. }
        at: { $ref: "#/components/schemas/Time" }
        replies: { type: integer, format: int64, minimum: 0, description: The replies that are not deleted. }
        editedAt: { $ref: "#/components/schemas/EditTime" }
        counts: { $ref: "#/components/schemas/CommentCounts" }
        mine: { $ref: "#/components/schemas/CommentReactions" }
        degraded: { type: boolean, description: "Present and true during a fault, when `counts` may be stale or absent." }
    EditTime:
      type: string
      format: date-time
      description: Present once the comment is edited. When its text last changed.
    CommentCounts:
      type: object
      description: With `likes`, the counts of the comment's own target, if the caller may read it.
      additionalProperties: { $ref: "#/components/schemas/Count" }
    CommentReactions:
      type: [array, "null"]
      items: { type: string }
      description: Present with `counts` and a user. Their reactions to the comment, or null while a fault hides them.
    CommentPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Comment" }
        next: { $ref: "#/components/schemas/Next" }
    UserComment:
      type: object
      description: A comment, with the id of the target that it is on.
      required: [target, id, user, text, parent, at, replies]
      additionalProperties: true
      properties:
        target: { $ref: "#/components/schemas/Id" }
        id: { $ref: "#/components/schemas/Id" }
        user: { type: string }
        text: { type: string }
        parent: { type: [string, "null"], description: The top of its thread. }
        at: { $ref: "#/components/schemas/Time" }
        replies: { type: integer, format: int64, minimum: 0, description: The replies that are not deleted. }
        editedAt: { $ref: "#/components/schemas/EditTime" }
        counts: { $ref: "#/components/schemas/CommentCounts" }
        mine: { $ref: "#/components/schemas/CommentReactions" }
        degraded: { type: boolean, description: "Present and true during a fault, when `counts` may be stale or absent." }
    UserCommentPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/UserComment" }
        next: { $ref: "#/components/schemas/Next" }
