tags:
  - name: Admin jobs
    description: On the admin listener. Background jobs, and the changes that PostgreSQL refused.

paths:
  /admin/reconcile:
    post:
      operationId: reconcile
      tags: [Admin jobs]
      summary: Start to check and correct every count
      description: Needs the right `operate`.
      security: [{ adminKey: [] }]
      responses:
        "202": { $ref: "#/components/responses/StartedJob" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/jobs:
    get:
      operationId: listJobs
      tags: [Admin jobs]
      summary: List the newest jobs, and the oldest that still run
      description: Needs the right `monitor`. `limit` applies to each of the two.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Limit"
      responses:
        "200":
          description: The jobs, which are kept for 30 days after they end.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JobPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/jobs/{job}:
    get:
      operationId: getJob
      tags: [Admin jobs]
      summary: Show a job
      description: Needs the right `monitor`, unless the caller's key started the job.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/JobId"
      responses:
        "200":
          description: The job.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Job" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "404": { $ref: "#/components/responses/UnknownJob" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/dead-letters:
    get:
      operationId: listDeadLetters
      tags: [Admin jobs]
      summary: List the dead letters, oldest first
      description: Needs the right `monitor` or `operate`.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Limit"
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: A page of dead letters.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeadLetterPage" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

  /admin/dead-letters/replay:
    post:
      operationId: replayDeadLetters
      tags: [Admin jobs]
      summary: Try again to store the dead letters
      description: Needs the right `operate`. One call works for about 5 s, so repeat it until `next` is null.
      security: [{ adminKey: [] }]
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: What this call did.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/DeadLetterReplay" }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Unavailable" }
        default: { $ref: "#/components/responses/Other" }

components:
  parameters:
    JobId:
      name: job
      in: path
      required: true
      description: The job's id.
      schema: { type: string }
      example: 0b0e6f1c-5d0a-4c5e-9a57-1f6c3b7e2d48

  responses:
    StartedJob:
      description: The job that does the work in the background.
      headers:
        Location:
          required: true
          description: The job's path.
          schema: { type: string }
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Job" }
    UnknownJob:
      description: No job has this id.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            unknown_job:
              value: { title: Not Found, status: 404, code: unknown_job, detail: There is no job '7'. }

  schemas:
    JobState:
      type: string
      enum: [running, done, failed]
    Job:
      type: object
      description: Its `kind` decides which of the progress counters it has.
      required: [id, kind, state, startedBy, startedAt, endedAt, error]
      additionalProperties: true
      properties:
        id: { type: string }
        kind:
          type: string
          description: Such as `reconcile`, `erase`, `delete`, `mergeTargets`, `mergeUsers`, `backfill` or `summary`.
          x-extensible-enum: [reconcile, erase, delete, mergeTargets, mergeUsers, backfill, summary]
        state: { $ref: "#/components/schemas/JobState" }
        startedBy: { type: [string, "null"], description: "The name of the key that asked for it, if one did." }
        startedAt: { $ref: "#/components/schemas/Time" }
        endedAt: { type: [string, "null"], format: date-time, description: Null while it runs. }
        error: { type: [string, "null"], description: Why its last step failed. }
        checked: { type: integer, format: int64, description: The counts that a reconcile checked. }
        repaired: { type: integer, format: int64, description: The counts and cached targets that a reconcile corrected. }
        reactions: { type: integer, format: int64, description: "The reactions that an erase, a deletion or a merge dealt with." }
        comments: { type: integer, format: int64, description: "The comments that an erase, a deletion or a merge dealt with." }
        events: { type: integer, format: int64, description: The events that an erase removed. }
        targets: { type: integer, format: int64, description: The targets that a merge of users gave a new owner. }
        pages: { type: integer, format: int64, description: The pages that a backfill went through. }
        counted: { type: integer, format: int64, description: The counts that a summary added up. }
        unreachablePartitions: { type: integer, format: int64, description: "The partitions of Redis that a reconcile or an erase skipped, if any." }
    JobPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/Job" }
        next: { type: [string, "null"], description: "Null, because there is only one page." }
    DeadLetter:
      type: object
      description: A change that Redis accepted and PostgreSQL then refused.
      required: [letter, op, type, id, counter, user, at, reason, refusedAt]
      additionalProperties: true
      properties:
        letter: { type: string, description: The dead letter's id. }
        op: { type: string, description: As in a batch., x-extensible-enum: [react, unreact, add] }
        type: { type: string, description: "`#` and a number if the counter is no longer declared." }
        id: { $ref: "#/components/schemas/Id" }
        counter: { type: string, description: "`#` and a number if it is no longer declared." }
        user: { type: [string, "null"] }
        delta: { type: integer, format: int64, description: Present with `add`. }
        key: { type: [string, "null"], description: "Present with `add`. Its idempotency key, if it had one." }
        at: { $ref: "#/components/schemas/Time" }
        reason: { type: string }
        refusedAt: { $ref: "#/components/schemas/Time" }
    DeadLetterPage:
      type: object
      required: [items, next]
      additionalProperties: true
      properties:
        items:
          type: array
          items: { $ref: "#/components/schemas/DeadLetter" }
        next: { $ref: "#/components/schemas/Next" }
    DeadLetterReplay:
      type: object
      required: [stored, refused, next]
      additionalProperties: true
      properties:
        stored: { type: integer, format: int64, description: These have left the list. }
        refused: { type: integer, format: int64, description: "These were refused again, and stay." }
        next: { type: [string, "null"], description: "The `cursor` of the next call, or null if all were tried." }
