# The API as a whole, and the routes and schemas that belong to no one feature. See docs/openapi.md.
openapi: 3.1.0
info:
  title: Sanad
  version: 0.2.0-dev
  summary: Billing and payments for metered subscribers, from phones that lose the network.
  description: |
    A retry never charges twice, a refusal never loops, and an unknown outcome is never called a
    failure.

    **Writes.** Every write is a POST with an `Idempotency-Key`, and the key is the `id` of what it
    creates. The same request under the same key gets the same status and body for ever, whether it
    was applied or refused. Outside `/v1/sync`, send a command only after the 201 of what it refers
    to. Unknown fields and unknown query parameters are refused, and an empty query parameter is
    absent. A body holds at most 64 KiB, or 1 MiB for `/v1/sync`.

    **Numbers.** Money and readings are written as decimal strings, money with the currency's
    ISO 4217 digits. They are read from strings, in Western, Arabic or Persian digits, and from JSON
    numbers of up to 15 significant digits. Too many decimals are refused, never rounded.

    **Times** are written in UTC. They are read as RFC 3339, or as a date, which means midnight in
    the station's time zone. `from` is inclusive and `until` exclusive. Both compare `effective_at`:
    an entry's true time, or the start of the open period if it arrived after its own was closed.

    **Rate.** Each device may send `SANAD_RATE_LIMIT` operations a second, and `SANAD_RATE_BURST` at
    once. A read or a write costs one, and an upload one for each operation. Beyond that any route
    answers 429 `RATE_LIMITED`, having done nothing.

    **CSV.** Every list and report takes `format=csv`.

    **Who may.** A route marked `x-role: manager` answers a collector 403 `FORBIDDEN`; one
    marked `member`, or not at all, is for collectors too. Another station's ids answer 404.

    **Errors** are RFC 9457 problem documents. `action` says what to do next.

    | `action` | Status | The client |
    |---|---|---|
    | `wait` | 401 | Stops this round and keeps everything |
    | `retry` | 408, 429, 500, 502, 503, 504; 409 `OPERATION_IN_PROGRESS` | Sends the same key after `Retry-After` |
    | `query` | 202 | Follows `Location`; never pays again |
    | `stop` | 400, 403, 404, 405, 409, 410, 412, 413, 415, 422, 431, 501 | Never resends; shows a person |
    | none | anything else | Stops this round and tries later |
servers: [{url: 'http://127.0.0.1:8080'}]
security: [{token: []}]
paths:
  /v1/sync:
    post:
      operationId: sync
      tags: [Operations]
      summary: Upload a phone's outbox
      description: >-
        Each operation has its own key and result, and a bad one never blocks the others. One
        may refer to what an earlier one creates. For each subscriber, the outcome is that of
        sending them one by one, in order; one that waits on an unknown outcome gets a `retry`
        status.
      parameters: [{$ref: '#/components/parameters/prefer'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Upload'}}}
      responses:
        '200':
          description: OK.
          content: {application/json: {schema: {$ref: '#/components/schemas/UploadResults'}}}
  /v1/operations/{key}:
    get:
      operationId: operation.get
      tags: [Operations]
      summary: The outcome of a key
      description: >-
        Visible to the member who sent it and to managers. To anyone else it is `pending`, like
        a key that was never sent.
      parameters:
        - name: key
          in: path
          required: true
          schema: {$ref: '#/components/schemas/Id'}
      responses:
        '200':
          description: OK.
          content: {application/json: {schema: {$ref: '#/components/schemas/Operation'}}}
  /v1/changes:
    get:
      operationId: changes
      tags: [Operations]
      summary: A phone's copy of the station
      description: >-
        Without a cursor, a snapshot of every account and tariff; its cursors then lead into a
        feed of whatever has changed. Each item replaces the one with its id. A page tells of
        one instant, and once `more` is false the whole copy is as of that instant. Keep the last
        cursor, and ask with it again later. 410 `FEED_CURSOR_EXPIRED` means that it is not of
        this station's log, as after a restore: begin again without one. Sent with gzip if `Accept-Encoding`
        allows.
      parameters:
        - {$ref: '#/components/parameters/cursor'}
        - name: limit
          in: query
          description: >-
            Items of a snapshot, or events of the feed. At most 1000, whatever is asked. A page
            also ends with the item that brings it to 2 MiB.
          schema: {type: integer, minimum: 1, maximum: 999999999, default: 500}
        - name: keys
          in: query
          description: Operations whose outcome the phone does not know. See `applied`.
          explode: false
          schema: {type: array, maxItems: 200, items: {$ref: '#/components/schemas/Id'}}
      responses:
        '200':
          description: OK.
          content: {application/json: {schema: {$ref: '#/components/schemas/Changes'}}}
  /v1/trace/{id}:
    get:
      operationId: trace.get
      tags: [Operations]
      summary: One operation's whole story, from its key or any of its ids
      description: Visible to its sender and to managers. To anyone else it is `pending`.
      responses:
        '200':
          description: OK.
          content: {application/json: {schema: {$ref: '#/components/schemas/Trace'}}}
components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The token of an approved device.
  parameters:
    id:
      name: id
      in: path
      required: true
      schema: {$ref: '#/components/schemas/Id'}
    key:
      name: Idempotency-Key
      in: header
      required: true
      description: A UUID of any version or letter case, bare or quoted, and not all zeros.
      schema: {$ref: '#/components/schemas/Id'}
    prefer:
      name: Prefer
      in: header
      description: >-
        `wait=N` waits N seconds for the outcome instead of 10. `respond-async` asks for 202 as
        soon as the command is queued or, with `wait=N`, after that wait.
      schema: {type: string, examples: ['respond-async, wait=2']}
    limit:
      name: limit
      in: query
      description: A page holds at most 1000 items, whatever is asked.
      schema: {type: integer, minimum: 1, maximum: 999999999, default: 50}
    cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before, with the same filters.
      schema: {type: string}
    from:
      name: from
      in: query
      schema: {$ref: '#/components/schemas/TimeInput'}
    until:
      name: until
      in: query
      description: Refused if it is before `from`.
      schema: {$ref: '#/components/schemas/TimeInput'}
    subscriber_id:
      name: subscriber_id
      in: query
      schema: {$ref: '#/components/schemas/Id'}
    member_id:
      name: member_id
      in: query
      schema: {$ref: '#/components/schemas/Id'}
    number:
      name: number
      in: query
      schema: {type: integer, format: int64, minimum: 1, maximum: 999999999999}
    format:
      name: format
      in: query
      description: With `csv`, the answer is text/csv, and a list comes whole.
      schema: {type: string, enum: [json, csv], default: json}
  headers:
    Idempotent-Replayed:
      description: Present when the outcome was stored by an earlier send.
      schema: {type: string, enum: ['true']}
    Location:
      description: Where to ask for an outcome that is not known yet.
      schema:
        type: string
        examples: [/v1/operations/7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41]
    Retry-After:
      description: Seconds to wait, with the actions `retry` and `query`.
      schema: {type: integer}
  responses:
    Problem:
      description: >-
        A refusal or a passing fault, with `detail` in Arabic or English by `Accept-Language`.
        A write's `x-refusals` lists what its rules commonly refuse; those are stored under the
        key and appear in the review queue.
      headers:
        Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
        Location: {$ref: '#/components/headers/Location'}
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    RateLimited:
      description: '`RATE_LIMITED`. Nothing was done; send the same request after `Retry-After`.'
      headers:
        Retry-After:
          required: true
          description: Seconds to wait.
          schema: {type: integer}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}
    Accepted:
      description: Queued, with no outcome yet. Given only to `Prefer` `respond-async`.
      headers:
        Location: {$ref: '#/components/headers/Location'}
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content: {application/json: {schema: {$ref: '#/components/schemas/Accepted'}}}
  schemas:
    Id:
      type: string
      format: uuid
      examples: [7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41]
    IdOrNull: {type: [string, 'null'], format: uuid}
    Money: {type: string, pattern: '^-?[0-9]+(\.[0-9]+)?$', examples: ['1500.00']}
    MoneyOrNull: {type: [string, 'null'], pattern: '^-?[0-9]+(\.[0-9]+)?$'}
    Decimal:
      type: string
      pattern: ^[0-9]+(\.[0-9]*[1-9])?$
      examples: ['1250.5']
    DecimalOrNull: {type: [string, 'null'], pattern: '^[0-9]+(\.[0-9]*[1-9])?$'}
    Time: {type: string, format: date-time, examples: ['2026-10-18T19:02:00Z']}
    TimeOrNull: {type: [string, 'null'], format: date-time}
    MoneyInput:
      type: string
      description: An amount, with at most the currency's digits. A JSON number is read too.
      examples: ['1500.00', ١٥٠٠]
    TimeInput:
      type: string
      description: RFC 3339, or a date, which means midnight in the station's zone.
      pattern: ^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([Tt]([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9]))?$
      examples: ['2026-10-18T22:02:00+03:00', '2026-10-18']
    Upload:
      type: object
      additionalProperties: false
      required: [operations]
      properties:
        operations:
          type: array
          maxItems: 500
          items: {$ref: '#/components/schemas/UploadItem'}
    UploadItem:
      type: object
      additionalProperties: false
      required: [key, path]
      properties:
        key: {$ref: '#/components/schemas/Id'}
        path: {type: string, examples: [/v1/payments]}
        body: {type: object}
    Accepted:
      type: object
      properties:
        key: {$ref: '#/components/schemas/Id'}
        state: {type: string, enum: [pending]}
        action: {type: string, enum: [query]}
    Operation:
      type: object
      required: [state]
      properties:
        key: {$ref: '#/components/schemas/Id'}
        state: {type: string, enum: [pending, applied, refused, withdrawn]}
        operation: {type: [string, 'null'], examples: [payment.take]}
        request_hash:
          type: [string, 'null']
          description: The SHA-256 of the normalised request, in hexadecimal.
        status: {type: [integer, 'null']}
        body:
          type: [object, 'null']
          description: The answer or the problem document.
    UploadResults:
      type: object
      required: [results]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/UploadResult'}
          description: In the order of the operations.
    UploadResult:
      type: object
      properties:
        key: {type: [string, 'null']}
        status: {type: integer}
        replayed: {type: boolean}
        body: {type: object}
    Problem:
      type: object
      required: [status, code, action, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        code: {$ref: '#/components/schemas/ProblemCode'}
        action: {type: string, enum: [wait, retry, stop]}
        detail: {type: string}
        field: {type: string, description: The field at fault.}
        balance: {$ref: '#/components/schemas/Money'}
        remaining: {$ref: '#/components/schemas/Money'}
        carried_into: {$ref: '#/components/schemas/Id'}
        previous_reading: {$ref: '#/components/schemas/Decimal'}
      examples:
        - status: 409
          code: PAYMENT_EXCEEDS_BALANCE
          action: stop
          detail: The amount is more than the subscriber owes.
          balance: '600.00'
    Changes:
      type: object
      required: [phase, as_of, utc_offset, items, applied, posted, next_cursor, more]
      properties:
        phase: {type: string, enum: [snapshot, feed]}
        as_of:
          type: integer
          format: int64
          description: The station's last event when the page was read.
        utc_offset:
          type: integer
          description: Of the station's time zone now, in seconds.
        items:
          type: array
          description: Pass over an item whose `type` you do not know.
          items:
            anyOf:
              - {$ref: '#/components/schemas/AccountChange'}
              - {$ref: '#/components/schemas/TariffChange'}
        applied:
          type: array
          items: {$ref: '#/components/schemas/Id'}
          description: Those of `keys` that this member sent and that this page's accounts include.
        posted:
          type: array
          items: {$ref: '#/components/schemas/Id'}
          description: >-
            Those of `keys` that were refused and whose vouchers have since reached the books.
        next_cursor: {type: string}
        more: {type: boolean}
    AccountChange:
      type: object
      properties:
        type: {type: string, enum: [account]}
        id: {$ref: '#/components/schemas/Id'}
        subscriber: {$ref: '#/components/schemas/Subscriber'}
        meters: {type: array, items: {$ref: '#/components/schemas/Meter'}}
        invoices:
          type: array
          items: {$ref: '#/components/schemas/Invoice'}
          description: Each meter's latest live invoice. The last one takes payment.
        cycles:
          type: array
          description: >-
            What each meter has used of the latest cycle that it was billed in, which holds `billed_at`.
          items:
            type: object
            properties:
              meter_id: {$ref: '#/components/schemas/Id'}
              billed_at: {$ref: '#/components/schemas/Time'}
              consumption: {$ref: '#/components/schemas/Decimal'}
              fee_charged: {type: boolean}
        reversals:
          type: array
          description: The latest 20 voids and reversals, newest first.
          items:
            type: object
            properties:
              id: {$ref: '#/components/schemas/Id'}
              kind: {$ref: '#/components/schemas/EntryKind'}
              document_id: {$ref: '#/components/schemas/Id'}
              amount: {$ref: '#/components/schemas/Money'}
              reason: {type: [string, 'null']}
              occurred_at: {$ref: '#/components/schemas/Time'}
    TariffChange:
      type: object
      properties:
        type: {type: string, enum: [tariff]}
        id: {$ref: '#/components/schemas/Id'}
        event:
          type: integer
          format: int64
          description: Of two that start together, the later one holds.
        tariff: {$ref: '#/components/schemas/Tariff'}
    Export:
      type: string
      description: UTF-8 with a byte order mark, in CRLF lines.
    Trace:
      type: object
      required: [id, state]
      properties:
        id: {$ref: '#/components/schemas/Id'}
        state: {type: string, enum: [pending, applied, refused, withdrawn]}
        key: {$ref: '#/components/schemas/Id'}
        command:
          type: object
          properties:
            operation: {type: string}
            member_id: {type: [string, 'null']}
            member: {type: [string, 'null']}
            arrived_at: {type: string, format: date-time}
            request_hash: {type: string}
        outcome:
          type: object
          properties:
            status: {type: integer}
            code: {type: [string, 'null']}
        document: {type: [object, 'null'], description: What it made or acted on.}
        subscriber: {type: [object, 'null']}
        entries: {type: array, items: {type: object}}
        review: {type: array, items: {$ref: '#/components/schemas/ReviewItem'}}
        attempts:
          type: array
          items:
            type: object
            properties:
              budget_ms: {type: integer}
              used_ms: {type: [integer, 'null']}
              in_calls_ms: {type: integer}
              breaker: {type: [string, 'null']}
              evidence: {type: array, items: {type: object}}
        notices: {type: array, items: {type: object}}
        sms: {type: array, items: {type: object}}
        reconciliation: {type: array, items: {type: object}}
    ProblemCode:
      description: Stable across releases, which may add more. `x-statuses` has each one's status.
    DecimalInput:
      type: string
      description: A reading, a multiplier or a price. A JSON number is read too.
      examples: ['1250.5']
