tags:
  - name: Trending
    description: The targets that gained most.

paths:
  /v1/trending/{type}/{counter}:
    get:
      operationId: listTrending
      tags: [Trending]
      summary: List the largest net gains
      description: For services, and for everyone where the counter's `list` and `read` are `public`.
      security: [{}, { userToken: [] }, { serviceKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Type"
        - $ref: "#/components/parameters/TrendingCounter"
        - $ref: "#/components/parameters/Hours"
        - $ref: "#/components/parameters/Limit"
      responses:
        "200": { $ref: "#/components/responses/Trending" }
        "304": { $ref: "#/components/responses/NotModified" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/NotFound" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    TrendingCounter:
      name: counter
      in: path
      required: true
      description: A counter that is declared with `trending`.
      schema: { type: string }
      example: like
    Hours:
      name: hours
      in: query
      description: How far to look back. The window may reach up to a twelfth further.
      schema: { type: integer, minimum: 1, maximum: 168, default: 24 }

  responses:
    Trending:
      description: The targets that gained, best first. It is up to 10 s old, but has none that is hidden or deleted.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Trending" }
    NotFound:
      content:
        application/problem+json:
          examples:
            not_trending:
              value: { title: Not Found, status: 404, code: not_trending, detail: "The counter like is not declared with trending: true." }

  schemas:
    Trending:
      type: object
      required: [items]
      properties:
        items:
          type: array
          items:
            type: object
            required: [id, count]
            properties:
              id: { $ref: "#/components/schemas/Id" }
              count: { $ref: "#/components/schemas/Count" }
        degraded: { type: boolean, description: "Present and true during a fault, when it may be older or incomplete." }
