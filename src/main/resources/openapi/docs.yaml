tags:
  - name: Docs
    description: This document, and the page that shows it.

paths:
  /v1/openapi.json:
    get:
      operationId: getOpenApi
      tags: [Docs]
      summary: Get this document
      security: []
      responses:
        "200":
          description: An OpenAPI 3.1 document.
          content:
            application/json:
              schema: { type: object }
        "304": { $ref: "#/components/responses/NotModified" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/docs:
    get:
      operationId: getDocsPage
      tags: [Docs]
      summary: Browse this document
      security: []
      responses:
        "200":
          description: A page that loads nothing from any other host.
          content:
            text/html:
              schema: { type: string }
        "304": { $ref: "#/components/responses/NotModified" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /v1/docs/{file}:
    get:
      operationId: getDocsFile
      tags: [Docs]
      summary: Get a file that the page needs
      security: []
      parameters:
        - name: file
          in: path
          required: true
          schema: { type: string }
          example: start.js
      responses:
        "200":
          description: A script or a style sheet.
          content:
            text/javascript:
              schema: { type: string }
            text/css:
              schema: { type: string }
        "304": { $ref: "#/components/responses/NotModified" }
        "308": { description: "With no file's name, the page is at `/v1/docs`." }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "404":
          description: The page has no such file.
          content:
            application/problem+json:
              schema: { $ref: "#/components/schemas/Problem" }
              examples:
                unknown_route:
                  value: { title: Not Found, status: 404, code: unknown_route, detail: The page has no file 'logo.png'. }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }
