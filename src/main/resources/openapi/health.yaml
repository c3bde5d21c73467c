tags:
  - name: Health
    description: For a load balancer that can check only the port that it serves.

paths:
  /health/ready:
    get:
      operationId: getReadiness
      tags: [Health]
      summary: Ask whether this gateway should get traffic
      description: >-
        The answer is 503 until the gateway has reached PostgreSQL once, while no store is up, and
        from the moment that the gateway is told to stop. The admin listener has this route too.
      security: []
      responses:
        "200":
          description: The gateway is ready.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Health" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  schemas:
    Health:
      type: object
      required: [status]
      additionalProperties: true
      properties:
        status: { type: string, x-extensible-enum: [ready, live] }
