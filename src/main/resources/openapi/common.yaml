# The head of the document, and what every kind shares. io.tallygate.api.ApiDocs adds the other
# files to it: maps merge, lists grow, and a value that two files give stops the start.
#
# ApiSchemasTest has the rules that keep the schemas fit for code generators, with their reasons.
openapi: 3.1.0
info:
  title: Tallygate
  version: "1"
  summary: Likes and other counters.
  description: |
    A *target* is the thing that is counted: a type from the gateway's settings, and an id of your
    choice. It needs no creating.

    Replies may gain fields, problems may gain codes, and a string with `x-extensible-enum` may gain
    values. `HEAD` works wherever `GET` does. `X-Request-Id` in a reply names the request in the
    gateway's log, and `Date` has the gateway's time, by which a client can correct the `at` that it
    sends.

    The operations whose tag starts with *Admin* are on the admin listener, which is port 9090 unless
    `adminListen` says otherwise. Call them with a second client that has that address. This page
    cannot try them.

    The examples work as they are under `dev`, or with a service key. Those for comments, exact
    counters, carts, trending, top lists and history need settings such as these:

    ```yaml
    types:
      post:
        like:    { kind: reaction, trending: true, top: true, history: 90d }
        view:    { kind: tally }
        comment: { kind: comments, likes: comment.like }
      comment:
        like:    { kind: reaction }
      item:
        stock:   { kind: exact }
    ```
  license: { name: Apache 2.0, identifier: Apache-2.0 }
# The admin operations have no `servers` of their own. A generated Java client would prefer such an
# address to the one that its user sets, and send the admin key there.
servers:
  - url: /
security:
  - userToken: []
  - serviceKey: []

components:
  securitySchemes:
    userToken:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: Acts as the token's user, within what each counter opens to users.
    serviceKey:
      type: http
      scheme: bearer
      description: A backend's key. It acts for the user that the request names, within its rights and types.
    adminKey:
      type: http
      scheme: bearer
      description: An operator's key, for the admin listener. Its rights are among `monitor`, `moderate` and `operate`.

  parameters:
    Type:
      name: type
      in: path
      required: true
      description: A type that the settings declare.
      schema: { type: string }
      example: post
    TargetId:
      name: id
      in: path
      required: true
      description: The target's id.
      schema: { $ref: "#/components/schemas/Id" }
      example: "42"
    User:
      name: user
      in: query
      description: The user that a service acts for. A user's token needs none.
      schema: { $ref: "#/components/schemas/Id" }
    ActingUser:
      name: user
      in: query
      description: The user that a service acts for, which it must name. A user's token needs none.
      schema: { $ref: "#/components/schemas/Id" }
      example: ada
    Limit:
      name: limit
      in: query
      description: The most entries to return.
      schema: { type: integer, minimum: 1, maximum: 200, default: 50 }
    Cursor:
      name: cursor
      in: query
      description: The `next` of the page before.
      schema: { type: string }
    Prefer:
      name: Prefer
      in: header
      description: With `durable`, the reply waits until PostgreSQL has the write.
      schema: { type: string, enum: [durable] }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: Makes repeats count once, for the same target, counter and user.
      schema: { type: string }

  responses:
    NotModified:
      description: A read with no credentials sent its last `ETag` as `If-None-Match`, and it still holds.
      headers:
        ETag:
          required: true
          schema: { type: string }

  schemas:
    Id:
      type: string
      description: 1 to 200 bytes of UTF-8 without control characters, and not `.` or `..`.
      minLength: 1
      maxLength: 200
    Count:
      type: integer
      format: int64
      minimum: -9007199254740991
      maximum: 9007199254740991
    Time:
      type: string
      format: date-time
    Next:
      type: [string, "null"]
      description: The `cursor` of the next page, or null on the last.
