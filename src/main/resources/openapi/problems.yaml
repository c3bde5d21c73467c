# Each response names the codes that it can carry, as the keys of its examples.
components:
  schemas:
    Problem:
      type: object
      description: An error, in the form of RFC 9457.
      required: [title, status, code, detail]
      additionalProperties: true
      properties:
        title: { type: string, description: The name of the status. }
        status: { type: integer, minimum: 400, maximum: 599 }
        code: { type: string, description: "The cause, for programs. It stays the same." }
        detail: { type: string, description: "The cause, for people. Its wording may change." }
        retryAfterSeconds:
          type: integer
          format: int64
          minimum: 1
          description: With 429 and 503, how long to wait before the next attempt.

  headers:
    RetryAfter:
      required: true
      description: Seconds to wait before the next attempt.
      schema: { type: integer, minimum: 1 }

  responses:
    BadRequest:
      description: The request is malformed or too big, and changed nothing.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            invalid_id:
              value: { title: Bad Request, status: 400, code: invalid_id, detail: The id has a control character. }
            invalid_encoding:
              value: { title: Bad Request, status: 400, code: invalid_encoding, detail: The body is not valid UTF-8. }
            invalid_json:
              value: { title: Bad Request, status: 400, code: invalid_json, detail: The body must be a JSON object. }
            invalid_field:
              value: { title: Bad Request, status: 400, code: invalid_field, detail: The field 'changes' is missing. }
            unknown_field:
              value: { title: Bad Request, status: 400, code: unknown_field, detail: The field 'by' is unknown; expected delta. }
            invalid_parameter:
              value: { title: Bad Request, status: 400, code: invalid_parameter, detail: "?user= is given more than once." }
            invalid_header:
              value: { title: Bad Request, status: 400, code: invalid_header, detail: The header Idempotency-Key is sent more than once. }
            invalid_time:
              value: { title: Bad Request, status: 400, code: invalid_time, detail: "'at' is 'noon'; expected a time." }
            invalid_cursor:
              value: { title: Bad Request, status: 400, code: invalid_cursor, detail: "?cursor= must be the 'next' of an earlier page." }
            missing_user:
              value: { title: Bad Request, status: 400, code: missing_user, detail: A reaction needs a user. }
            too_many_ids:
              value: { title: Bad Request, status: 400, code: too_many_ids, detail: There are 101 ids; the most is 100. }
            too_many_changes:
              value: { title: Bad Request, status: 400, code: too_many_changes, detail: There are 501 changes; the most is 500. }
            malformed_http:
              value: { title: Bad Request, status: 400, code: malformed_http, detail: The body is cut short. }

    Unauthorized:
      description: The credentials are wrong or expired, or are needed and absent.
      headers:
        WWW-Authenticate:
          required: true
          schema: { type: string }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            unauthorized:
              value: { title: Unauthorized, status: 401, code: unauthorized, detail: "A write needs an Authorization: Bearer header." }

    Forbidden:
      description: The token or the key is good, but does not allow this.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            forbidden:
              value: { title: Forbidden, status: 403, code: forbidden, detail: A user's token cannot act for another user. }
            own_target:
              value: { title: Forbidden, status: 403, code: own_target, detail: A target's owner cannot give it this reaction. }
            user_banned:
              value: { title: Forbidden, status: 403, code: user_banned, detail: "This user is banned, and cannot write." }

    NotFound:
      description: The settings declare no such name, the counter is of another kind or lacks the option, or the target is hidden.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            unknown_type:
              value: { title: Not Found, status: 404, code: unknown_type, detail: No type is declared as 'clip'. }
            unknown_counter:
              value: { title: Not Found, status: 404, code: unknown_counter, detail: The type post has no counter 'love'. }
            unknown_target:
              value: { title: Not Found, status: 404, code: unknown_target, detail: There is no such target. }
            wrong_kind:
              value: { title: Not Found, status: 404, code: wrong_kind, detail: "post.view is of the kind tally, and this route is for the kind reaction." }

    Conflict:
      description: The state of the target or of its exact counter does not allow this, and nothing changed.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            target_locked:
              value: { title: Conflict, status: 409, code: target_locked, detail: "This target is locked, so users cannot change it." }

    Deleted:
      description: The target was deleted, or merged into another.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            target_deleted:
              value: { title: Gone, status: 410, code: target_deleted, detail: This target was deleted. }

    TooLarge:
      description: The body is over 256 KiB.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            body_too_large:
              value: { title: Request Entity Too Large, status: 413, code: body_too_large, detail: The body is over 256 KiB. }

    CannotApply:
      description: The write is well formed but cannot apply, and changed nothing.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            tap_too_old:
              value: { title: Unprocessable Entity, status: 422, code: tap_too_old, detail: "'at' is 2020-01-31T09:30:00Z, over 7 days ago." }
            out_of_range:
              value: { title: Unprocessable Entity, status: 422, code: out_of_range, detail: The count would pass ±9007199254740991. }
            key_reused:
              value: { title: Unprocessable Entity, status: 422, code: key_reused, detail: This idempotency key was already used with another delta. }
            refused:
              value: { title: Unprocessable Entity, status: 422, code: refused, detail: PostgreSQL refused this change. }

    RateLimited:
      description: >-
        The user or their address has written too much, so this attempt was not looked at. An
        earlier one may have succeeded: keep the change, and send it again after the wait.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            rate_limited:
              value: { title: Too Many Requests, status: 429, code: rate_limited, detail: Too many writes., retryAfterSeconds: 2 }

    Unavailable:
      description: >-
        A store is away or behind, the keys that verify a token cannot be fetched, or the gateway has
        no room for another stream. A write may or may not have happened: send it again after the
        wait, unless it is an addition or a comment without a key.
      headers:
        Retry-After: { $ref: "#/components/headers/RetryAfter" }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            unavailable:
              value: { title: Service Unavailable, status: 503, code: unavailable, detail: No store can answer for this target now., retryAfterSeconds: 1 }

    Other:
      description: A problem that any route can have.
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          examples:
            body_too_slow:
              value: { title: Request Timeout, status: 408, code: body_too_slow, detail: The body did not arrive within 30000 ms. }
            uri_too_long:
              value: { title: Request-URI Too Long, status: 414, code: uri_too_long, detail: The request line is over 64 KiB. }
            headers_too_large:
              value: { title: Request Header Fields Too Large, status: 431, code: headers_too_large, detail: The headers are over 16 KiB. }
            internal_error:
              value: { title: Internal Server Error, status: 500, code: internal_error, detail: The gateway failed; its log has the cause. }
