# Do not edit. `cmake --build build --target documents` makes this file from the
# features' declarations and domain/*/openapi.yaml.
openapi: '3.1.0'
info:
  title: Sanad
  version: '0.2.0-dev'
  summary: >-
    Billing and payments for metered subscribers, from phones that lose the network.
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
        Each operation has its own key and result, and a bad one never blocks the others. One may
        refer to what an earlier one creates. For each subscriber, the outcome is that of sending
        them one by one, in order; one that waits on an unknown outcome gets a `retry` status.
      parameters: [{$ref: '#/components/parameters/prefer'}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Upload'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UploadResults'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/operations/{key}:
    get:
      operationId: operation.get
      tags: [Operations]
      summary: The outcome of a key
      description: >-
        Visible to the member who sent it and to managers. To anyone else it is `pending`, like a
        key that was never sent.
      parameters:
      - name: key
        in: path
        required: true
        schema: {$ref: '#/components/schemas/Id'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Operation'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/changes:
    get:
      operationId: changes
      tags: [Operations]
      summary: A phone's copy of the station
      description: >-
        Without a cursor, a snapshot of every account and tariff; its cursors then lead into a feed
        of whatever has changed. Each item replaces the one with its id. A page tells of one instant,
        and once `more` is false the whole copy is as of that instant. Keep the last cursor, and ask
        with it again later. 410 `FEED_CURSOR_EXPIRED` means that it is not of this station's log,
        as after a restore: begin again without one. Sent with gzip if `Accept-Encoding` allows.
      parameters:
      - {$ref: '#/components/parameters/cursor'}
      - name: limit
        in: query
        description: >-
          Items of a snapshot, or events of the feed. At most 1000, whatever is asked. A page also
          ends with the item that brings it to 2 MiB.
        schema: {type: integer, minimum: 1, maximum: 999999999, default: 500}
      - name: keys
        in: query
        description: Operations whose outcome the phone does not know. See `applied`.
        explode: false
        schema:
          type: array
          maxItems: 200
          items: {$ref: '#/components/schemas/Id'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Changes'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/trace/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: trace.get
      tags: [Operations]
      summary: One operation's whole story, from its key or any of its ids
      description: Visible to its sender and to managers. To anyone else it is `pending`.
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Trace'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/withdrawals:
    post:
      operationId: operation.withdraw
      tags: [Operations]
      summary: Withdraw a command whose outcome is unknown
      description: >-
        Send it under that command's own `Idempotency-Key`. After a 201 the command can never be applied.
        409 `IDEMPOTENCY_KEY_REUSED` means that it was too late, and the key has its outcome.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Withdraw'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WithdrawalAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/summary:
    get:
      operationId: report.summary
      tags: [Reports]
      summary: Billed, collected and outstanding
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Summary'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/ageing:
    get:
      operationId: report.ageing
      tags: [Reports]
      summary: Debt by age, as of `until` or now
      description: >-
        The oldest debt is paid first. Age runs from a charge's true date, in the station's days,
        and a close does not reset it.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Ageing'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/debtors:
    get:
      operationId: report.debtors
      tags: [Reports]
      summary: Subscribers who owe, the largest balance first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/trial-balance:
    get:
      operationId: report.trial_balance
      tags: [Reports]
      summary: Every account, with its turnover and balance
      description: A close's entries are no turnover and are left out.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TrialBalance'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/journal:
    get:
      operationId: report.journal
      tags: [Reports]
      summary: Every entry as a debit and a credit
      description: >-
        It is streamed, and a fault resets the connection. With `from`, it begins with the assets'
        balances.
      x-role: manager
      parameters:
      - name: format
        in: query
        schema: {type: string, enum: [csv, hledger], default: csv}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      responses:
        '200':
          description: OK.
          content:
            text/csv:
              schema: {type: string}
            text/plain:
              schema: {type: string}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/me:
    get:
      operationId: me.get
      tags: [Members]
      summary: The token's member, device and station
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Me'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/members:
    get:
      operationId: member.list
      tags: [Members]
      summary: List members, oldest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/role'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemberPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: member.add
      tags: [Members]
      summary: Add a member
      x-role: manager
      x-refusals: [TOO_MANY_MEMBERS]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AddMember'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemberAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/members/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: member.get
      tags: [Members]
      summary: A member
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Member'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/members/{id}/edit:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: member.edit
      tags: [Members]
      summary: Change a member's name or role
      x-role: manager
      x-refusals: [MEMBER_NOT_FOUND, OWN_ROLE]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EditMember'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MemberAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/devices:
    get:
      operationId: device.list
      tags: [Members]
      summary: List devices, oldest first
      description: A collector gets only their own.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/state'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DevicePage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: device.enrol
      tags: [Members]
      summary: Enrol a device
      description: >-
        It is pending until a manager approves it. A collector may enrol only their own.
      x-role: member
      x-refusals: [MEMBER_NOT_FOUND, TOKEN_IN_USE, FORBIDDEN, TOO_MANY_DEVICES]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EnrolDevice'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeviceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/devices/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: device.get
      tags: [Members]
      summary: A device
      description: A collector gets only their own.
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Device'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/devices/{id}/approve:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: device.approve
      tags: [Members]
      summary: Approve a device
      x-role: manager
      x-refusals: [DEVICE_NOT_FOUND, DEVICE_ALREADY_REVOKED]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeviceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/devices/{id}/revoke:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: device.revoke
      tags: [Members]
      summary: Revoke a device for good
      description: >-
        Holds on every ingress within 5 seconds. A collector may revoke only their own. The last approved
        device of the station's managers cannot be revoked.
      x-role: member
      x-refusals: [DEVICE_NOT_FOUND, FORBIDDEN, LAST_MANAGER_DEVICE]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeviceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers:
    get:
      operationId: subscriber.list
      tags: [Subscribers]
      summary: List or search subscribers, oldest first
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/q'}
      - {$ref: '#/components/parameters/archived'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: subscriber.add
      tags: [Subscribers]
      summary: Add a subscriber
      description: Only a manager may give an opening balance.
      x-role: member
      x-refusals: [ACCOUNT_NUMBER_DUPLICATE, FORBIDDEN]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AddSubscriber'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: subscriber.get
      tags: [Subscribers]
      summary: A subscriber, as of now
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Subscriber'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/edit:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: subscriber.edit
      tags: [Subscribers]
      summary: Edit a subscriber
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND, ACCOUNT_NUMBER_DUPLICATE]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EditSubscriber'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/archive:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: subscriber.archive
      tags: [Subscribers]
      summary: Archive a subscriber
      description: They get no more meters or invoices, but keep their history and can pay.
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/restore:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: subscriber.restore
      tags: [Subscribers]
      summary: Restore an archived subscriber
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/ledger:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: subscriber.ledger
      tags: [Subscribers]
      summary: A subscriber's entries in posting order, oldest first
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntryPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/statement:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: subscriber.statement
      tags: [Subscribers]
      summary: A subscriber's statement, by date
      description: A close's pair of entries cancels and is left out.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Statement'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/meters:
    get:
      operationId: meter.list
      tags: [Meters]
      summary: List meters, oldest first
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/in_service'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MeterPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: meter.add
      tags: [Meters]
      summary: Add a meter
      x-role: member
      x-refusals:
      - SUBSCRIBER_NOT_FOUND
      - SUBSCRIBER_ARCHIVED
      - METER_SERIAL_DUPLICATE
      - READING_EXCEEDS_DIGITS
      - TOO_MANY_METERS
      - TOO_MANY_RETIRED_METERS
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AddMeter'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MeterAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/meters/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: meter.get
      tags: [Meters]
      summary: A meter, as of now
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Meter'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/meters/{id}/replace:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: meter.replace
      tags: [Meters]
      summary: Replace a meter
      description: >-
        Answers with the new meter. What the old one had counted is billed on the new one's next invoice.
      x-role: member
      x-refusals:
      - METER_NOT_FOUND
      - METER_REMOVED
      - METER_SERIAL_DUPLICATE
      - READING_BELOW_PREVIOUS
      - READING_EXCEEDS_DIGITS
      - TOO_MANY_RETIRED_METERS
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReplaceMeter'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MeterAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/meters/{id}/remove:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: meter.remove
      tags: [Meters]
      summary: Take a meter out of service
      x-role: manager
      x-refusals: [METER_NOT_FOUND, METER_REMOVED, METER_HAS_UNBILLED]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/MeterAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/tariffs:
    get:
      operationId: tariff.list
      tags: [Tariffs]
      summary: List tariffs, newest first
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/owner'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TariffPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: tariff.save
      tags: [Tariffs]
      summary: Save a tariff for the station or for one subscriber
      description: >-
        A reading is priced as of its arrival, by the subscriber's own tariff while within its dates,
        and otherwise by the station's.
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND, TARIFF_ALREADY_ENDED, TOO_MANY_TARIFFS]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SaveTariff'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TariffAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/tariffs/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: tariff.get
      tags: [Tariffs]
      summary: A tariff
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Tariff'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/tariffs/{id}/end:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: tariff.end
      tags: [Tariffs]
      summary: End a tariff, or cancel one that has not begun
      description: >-
        `effective_until` is by default now, and may be past. A tariff that has not begun by then
        ends at its own start, and so never applies. Invoices that it has priced stand.
      x-role: manager
      x-refusals: [TARIFF_NOT_FOUND, TARIFF_ENDS_SOONER]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EndTariff'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/TariffDatesAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/invoices:
    get:
      operationId: invoice.list
      tags: [Invoices]
      summary: List invoices, newest first by date
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/meter_id'}
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/number'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InvoicePage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: invoice.issue
      tags: [Invoices]
      summary: Send a reading, which becomes an invoice
      x-role: member
      x-refusals:
      - METER_NOT_FOUND
      - METER_REMOVED
      - SUBSCRIBER_ARCHIVED
      - READING_SUPERSEDED
      - READING_BELOW_PREVIOUS
      - READING_EXCEEDS_DIGITS
      - PRICE_MISSING
      - AMOUNT_OVERFLOW
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/IssueInvoice'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InvoiceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/invoices/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: invoice.get
      tags: [Invoices]
      summary: An invoice, as of now
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Invoice'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/invoices/{id}/void:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: invoice.void
      tags: [Invoices]
      summary: Void an invoice
      description: >-
        Credits the invoice's own amount, keeps its payments, and gives the meter its previous reading
        back.
      x-role: manager
      x-refusals:
      - INVOICE_NOT_FOUND
      - INVOICE_ALREADY_VOID
      - INVOICE_NOT_LATEST
      - CONSUMPTION_WOULD_BE_LOST
      - ADJUSTMENT_WOULD_BECOME_CREDIT
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/VoidInvoice'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntryAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/invoices/{id}/correct:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: invoice.correct
      tags: [Invoices]
      summary: Correct a reading
      description: Voids the invoice and issues a new one with the original's tariff and date.
      x-role: manager
      x-refusals:
      - INVOICE_NOT_FOUND
      - INVOICE_ALREADY_VOID
      - INVOICE_NOT_LATEST
      - READING_BELOW_PREVIOUS
      - READING_EXCEEDS_DIGITS
      - READING_ABOVE_FINAL
      - CONSUMPTION_WOULD_BE_LOST
      - ADJUSTMENT_WOULD_BECOME_CREDIT
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CorrectInvoice'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/InvoiceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/adjustments:
    get:
      operationId: adjustment.list
      tags: [Adjustments]
      summary: List adjustments, newest first by date
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/kind'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AdjustmentPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: adjustment.post
      tags: [Adjustments]
      summary: Post a discount, a write-off or a fee
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND, ADJUSTMENT_EXCEEDS_BALANCE]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Adjust'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntryAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/adjustments/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: adjustment.get
      tags: [Adjustments]
      summary: An adjustment, as of now
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Adjustment'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/adjustments/{id}/reverse:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: adjustment.reverse
      tags: [Adjustments]
      summary: Reverse an adjustment
      x-role: manager
      x-refusals:
      - ADJUSTMENT_NOT_FOUND
      - ADJUSTMENT_ALREADY_REVERSED
      - ADJUSTMENT_WOULD_BECOME_CREDIT
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reverse'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntryAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/payments:
    get:
      operationId: payment.list
      tags: [Payments]
      summary: List payments, newest first by date
      description: A collector gets only their own.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/method'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaymentPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: payment.take
      tags: [Payments]
      summary: Take a payment
      x-role: member
      x-refusals:
      - SUBSCRIBER_NOT_FOUND
      - INVOICE_NOT_FOUND
      - PAYMENT_REFERENCE_DUPLICATE
      - INVOICE_VOID
      - INVOICE_CARRIED_FORWARD
      - PAYMENT_EXCEEDS_REMAINING
      - PAYMENT_EXCEEDS_BALANCE
      - REVIEW_ITEM_NOT_FOUND
      - REVIEW_NOT_A_PAYMENT
      - REVIEW_ALREADY_RESOLVED
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/TakePayment'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaymentAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/payments/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: payment.get
      tags: [Payments]
      summary: A payment, as of now
      description: Any member may read it, as they may the ledger that names it.
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Payment'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/payments/{id}/reverse:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: payment.reverse
      tags: [Payments]
      summary: Reverse a payment
      x-role: manager
      x-refusals: [PAYMENT_NOT_FOUND, PAYMENT_ALREADY_REVERSED]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reverse'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/EntryAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/collections:
    get:
      operationId: report.collections
      tags: [Reports]
      summary: Collections by collector and method
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Collections'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/handovers:
    get:
      operationId: handover.list
      tags: [Cash]
      summary: List handovers, newest first by date
      description: A collector gets only their own.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/HandoverPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: handover.record
      tags: [Cash]
      summary: Record cash handed to the till
      x-role: manager
      x-refusals: [MEMBER_NOT_FOUND, HANDOVER_TO_SELF]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RecordHandover'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/HandoverAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/handovers/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: handover.get
      tags: [Cash]
      summary: A handover
      description: A collector gets only their own.
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Handover'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/handovers/{id}/reverse:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: handover.reverse
      tags: [Cash]
      summary: Reverse a handover, once
      description: >-
        The cash goes back from the till to whoever gave it. The answer's `id` is the reversal's.
      x-role: manager
      x-refusals: [HANDOVER_NOT_FOUND, HANDOVER_ALREADY_REVERSED]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reverse'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/HandoverAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/cash:
    get:
      operationId: report.cash
      tags: [Reports]
      summary: Cash held by each member, with refused cash beside it
      description: A collector gets only their own.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Cash'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/reports/voucher-gaps:
    get:
      operationId: report.voucher_gaps
      tags: [Reports]
      summary: Gaps in each member's voucher numbers
      description: >-
        Refused and reversed vouchers count as seen. A gap is dated by the first voucher after it.
        A collector gets only their own.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/VoucherGaps'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/review:
    get:
      operationId: review.list
      tags: [Review]
      summary: List refused operations, oldest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/status'}
      - {$ref: '#/components/parameters/member_id'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReviewItemPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/review/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: review.get
      tags: [Review]
      summary: A refused operation, by its key
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReviewItem'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/review/{id}/resolve:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: review.resolve
      tags: [Review]
      summary: Post or dismiss a refused operation
      description: >-
        Posting puts any excess on the account as credit, and the cash on the original collector.
        The original key's outcome stays the refusal.
      x-role: manager
      x-refusals:
      - REVIEW_ITEM_NOT_FOUND
      - REVIEW_ALREADY_RESOLVED
      - REVIEW_NOT_A_PAYMENT
      - REVIEW_ENTERED_AGAIN
      - SUBSCRIBER_NOT_FOUND
      - PAYMENT_REFERENCE_DUPLICATE
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Resolve'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResolutionAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/periods:
    get:
      operationId: period.list
      tags: [Periods]
      summary: List closed periods, newest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PeriodPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/periods/close:
    post:
      operationId: period.close
      tags: [Periods]
      summary: Close a period
      x-role: manager
      x-refusals: [PERIOD_ALREADY_CLOSED, PERIOD_IN_FUTURE, AMOUNT_OVERFLOW]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ClosePeriod'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PeriodAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/periods/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: period.get
      tags: [Periods]
      summary: A closed period
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Period'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/provider-accounts:
    get:
      operationId: provider_account.list
      tags: [Providers]
      summary: List the station's provider accounts, without their credentials
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderAccountPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: provider_account.save
      tags: [Providers]
      summary: Set up or change the station's account with a provider
      description: >-
        A station has one account with each provider. An absent field is left as it is.
      x-role: manager
      x-refusals: [PROVIDER_ACCOUNT_INCOMPLETE, IDEMPOTENCY_KEY_TAKEN]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SaveProviderAccount'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderAccountAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/provider-payments:
    get:
      operationId: provider_payment.list
      tags: [Providers]
      summary: List provider payments, newest first
      description: A collector gets only their own.
      x-role: member
      parameters:
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/provider_state'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderPaymentPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: provider_payment.request
      tags: [Providers]
      summary: Ask a provider to take a payment
      description: >-
        201 means recorded, not paid. Follow `status_path` while `action` is `query`, and never pay
        again meanwhile.
      x-role: member
      x-refusals:
      - SUBSCRIBER_NOT_FOUND
      - PROVIDER_PAYMENT_UNRESOLVED
      - PROVIDER_NOT_SET_UP
      - PROVIDER_AMOUNT_UNSUPPORTED
      - PAYMENT_EXCEEDS_BALANCE
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RequestProviderPayment'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderPaymentAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/provider-payments/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: provider_payment.get
      tags: [Providers]
      summary: A provider payment, as of now
      description: A collector gets only their own.
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderPayment'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/provider-payments/{id}/refund:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: provider_payment.refund
      tags: [Providers]
      summary: Ask the provider to return the whole payment
      description: >-
        The answer's `state` is the refund's. The ledger moves once the provider confirms it.
      x-role: manager
      x-refusals:
      - PROVIDER_PAYMENT_NOT_FOUND
      - PROVIDER_PAYMENT_NOT_TAKEN
      - PROVIDER_REFUND_UNRESOLVED
      - PAYMENT_ALREADY_REVERSED
      - PROVIDER_ACCOUNT_INCOMPLETE
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RefundProviderPayment'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderPaymentAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/provider-payments/{id}/decide:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: provider_payment.decide
      tags: [Providers]
      summary: Decide an unknown outcome
      description: >-
        It decides the refund if one is open, and otherwise the charge. `refunded` also records a
        refund that was made outside Sanad. The provider is still asked afterwards. With `deciding`,
        it is refused unless that charge or refund is still unknown.
      x-role: manager
      x-refusals:
      - PROVIDER_PAYMENT_NOT_FOUND
      - PROVIDER_OUTCOME_NOT_UNKNOWN
      - PROVIDER_REFUND_UNRESOLVED
      - PROVIDER_PAYMENT_NOT_TAKEN
      - PAYMENT_ALREADY_REVERSED
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/DecideProviderPayment'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ProviderPaymentAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/provider-notices/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: provider.notice
      tags: [Providers]
      summary: Take a Stripe event or a MoMo callback
      description: >-
        The path is an account's `notice_path`. It takes no token and no key, and is acknowledged
        only once Kafka has the notice.
      parameters: [{name: Stripe-Signature, in: header, schema: {type: string}}]
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object}
      responses:
        '200': {$ref: '#/components/responses/NoticeReceived'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: provider.notice_put
      tags: [Providers]
      summary: Take a MoMo callback
      description: >-
        The path is an account's `notice_path`. It takes no token and no key, and is acknowledged
        only once Kafka has the notice.
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object}
      responses:
        '200': {$ref: '#/components/responses/NoticeReceived'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/statements:
    get:
      operationId: statement.list
      tags: [Statements]
      summary: List providers' and banks' statements, newest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BankStatementHeadPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: statement.reconcile
      tags: [Statements]
      summary: Reconcile a provider's or a bank's statement
      description: >-
        It settles the unknown charges that it names. The same statement under another key is kept
        once, and `status_path` names the first. As text/csv, `provider` is a parameter, `from` and
        `until` default to the days in the date column, and the answer also has the fields of StatementSheet.
        The columns are reference, amount, debit, fee, type, status and date.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      - name: provider
        in: query
        description: Required with text/csv.
        schema: {type: string}
      - {$ref: '#/components/parameters/from'}
      - {$ref: '#/components/parameters/until'}
      - {$ref: '#/components/parameters/encoding'}
      - {$ref: '#/components/parameters/decimal_mark'}
      - {$ref: '#/components/parameters/date_order'}
      - {$ref: '#/components/parameters/columns'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reconcile'}
          text/csv:
            schema: {$ref: '#/components/schemas/Sheet'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReconcileAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        default: {$ref: '#/components/responses/StatementProblem'}
  /v1/statements/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: statement.get
      tags: [Statements]
      summary: A statement against the books as they are now
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/BankStatement'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/statements/{id}/lines:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: statement.lines
      tags: [Statements]
      summary: Its lines, then the transfers in its dates that it lacks
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/result'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ComparedLinePage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms:
    get:
      operationId: sms.list
      tags: [SMS]
      summary: List messages and their states, newest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/sms_state'}
      - {$ref: '#/components/parameters/subscriber_id'}
      - {$ref: '#/components/parameters/source_id'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsMessagePage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms/settings:
    get:
      operationId: sms.settings
      tags: [SMS]
      summary: Read the station's language and quiet hours
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsSettings'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: sms.configure
      tags: [SMS]
      summary: Set the station's language and quiet hours
      description: An absent field is left as it is.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SetSmsSettings'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsSettingsAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms/templates:
    get:
      operationId: sms.templates
      tags: [SMS]
      summary: List the ten templates in force
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsTemplatePage'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: sms.save_template
      tags: [SMS]
      summary: Save a template
      description: An empty text restores the default.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SaveSmsTemplate'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsTemplateAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms/bad-numbers:
    get:
      operationId: sms.bad_numbers
      tags: [SMS]
      summary: List subscribers whose phone is not a mobile number
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms/opt-outs:
    get:
      operationId: sms.opt_outs
      tags: [SMS]
      summary: List subscribers who have opted out
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SubscriberPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms/reminders:
    get:
      operationId: sms.reminder_runs
      tags: [SMS]
      summary: List reminder runs, newest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReminderRunPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: sms.remind
      tags: [SMS]
      summary: Text each debtor once
      description: Each debt is checked again as its message is published.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SendReminders'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/RemindersAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/sms/reminders/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: sms.reminder_run
      tags: [SMS]
      summary: Read a reminder run, with its messages counted by state
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReminderRun'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/sms:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: sms.preference
      tags: [SMS]
      summary: Read a subscriber's SMS preferences
      x-role: member
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsPreference'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/sms/opt-out:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: sms.opt_out
      tags: [SMS]
      summary: Stop texting a subscriber
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsPreferenceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/sms/opt-in:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: sms.opt_in
      tags: [SMS]
      summary: Text a subscriber again
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsPreferenceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/subscribers/{id}/sms/language:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: sms.set_language
      tags: [SMS]
      summary: Set a subscriber's language
      description: Without one, they follow the station's.
      x-role: manager
      x-refusals: [SUBSCRIBER_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SetSmsLanguage'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/SmsPreferenceAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks:
    get:
      operationId: webhook.list
      tags: [Webhooks]
      summary: List endpoints
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: webhook.add
      tags: [Webhooks]
      summary: Add an endpoint
      description: It is sent the events that come after this one.
      x-role: manager
      x-refusals: [WEBHOOK_URL_NOT_ALLOWED, TOO_MANY_WEBHOOKS]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/AddWebhook'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: webhook.get
      tags: [Webhooks]
      summary: Read an endpoint and its health
      x-role: manager
      responses:
        '200':
          description: OK.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Webhook'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/attempts:
    parameters: [{$ref: '#/components/parameters/id'}]
    get:
      operationId: webhook.attempts
      tags: [Webhooks]
      summary: List an endpoint's attempts of the last 30 days, newest first
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/number'}
      - {$ref: '#/components/parameters/delivered'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/cursor'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: A page.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAttemptPage'}
            text/csv:
              schema: {$ref: '#/components/schemas/Export'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/edit:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: webhook.edit
      tags: [Webhooks]
      summary: Change an endpoint
      description: An absent field is left as it is.
      x-role: manager
      x-refusals: [WEBHOOK_NOT_FOUND, WEBHOOK_URL_NOT_ALLOWED]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/EditWebhook'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/rotate:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: webhook.rotate
      tags: [Webhooks]
      summary: Replace an endpoint's secret
      description: During the overlap, each delivery is signed with both.
      x-role: manager
      x-refusals: [WEBHOOK_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/RotateWebhookSecret'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/disable:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: webhook.disable
      tags: [Webhooks]
      summary: Stop deliveries to an endpoint
      x-role: manager
      x-refusals: [WEBHOOK_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/enable:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: webhook.enable
      tags: [Webhooks]
      summary: Resume deliveries where they stopped
      x-role: manager
      x-refusals: [WEBHOOK_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/remove:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: webhook.remove
      tags: [Webhooks]
      summary: Remove an endpoint, with its secrets and its log
      x-role: manager
      x-refusals: [WEBHOOK_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: false
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Target'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/WebhookAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/webhooks/{id}/replay:
    parameters: [{$ref: '#/components/parameters/id'}]
    post:
      operationId: webhook.replay
      tags: [Webhooks]
      summary: Deliver past events again
      description: Those that match the endpoint's types, at most 100,000 numbers at a time.
      x-role: manager
      x-refusals: [WEBHOOK_NOT_FOUND, EVENT_NOT_FOUND]
      parameters:
      - {$ref: '#/components/parameters/key'}
      - {$ref: '#/components/parameters/prefer'}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReplayWebhook'}
      responses:
        '201':
          description: Applied.
          headers:
            Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReplayAnswer'}
        '202': {$ref: '#/components/responses/Accepted'}
        '429': {$ref: '#/components/responses/RateLimited'}
        default: {$ref: '#/components/responses/Problem'}
  /v1/imports/subscribers:
    post:
      operationId: import.subscribers
      tags: [Office]
      summary: Import subscribers, meters and opening balances from a sheet
      description: >-
        It takes no Idempotency-Key: each row's key comes from its identity, so the same file may
        be sent again by anyone. A file with errors imports nothing. `COLUMN_column=HEADER` names
        the column for account_number, name, phone, serial, last_reading, opening_balance, debit,
        credit, digits or multiplier.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/dry_run'}
      - name: date
        in: query
        description: Of the opening balances.
        schema: {$ref: '#/components/schemas/TimeInput'}
      - name: allow_lookalikes
        in: query
        schema: {type: boolean}
      - {$ref: '#/components/parameters/encoding'}
      - {$ref: '#/components/parameters/decimal_mark'}
      - {$ref: '#/components/parameters/date_order'}
      - {$ref: '#/components/parameters/columns'}
      requestBody:
        required: true
        content:
          text/csv:
            schema: {$ref: '#/components/schemas/Sheet'}
      responses:
        '200': {$ref: '#/components/responses/ImportReport'}
        default: {$ref: '#/components/responses/ImportProblem'}
  /v1/imports/readings:
    post:
      operationId: import.readings
      tags: [Office]
      summary: Bill a round of readings from a sheet
      description: >-
        As for subscribers. The columns are serial, account_number, reading, previous_reading, date
        and rollover.
      x-role: manager
      parameters:
      - {$ref: '#/components/parameters/dry_run'}
      - name: date
        in: query
        description: Required unless each row has its own.
        schema: {$ref: '#/components/schemas/TimeInput'}
      - {$ref: '#/components/parameters/encoding'}
      - {$ref: '#/components/parameters/decimal_mark'}
      - {$ref: '#/components/parameters/date_order'}
      - {$ref: '#/components/parameters/columns'}
      requestBody:
        required: true
        content:
          text/csv:
            schema: {$ref: '#/components/schemas/Sheet'}
      responses:
        '200': {$ref: '#/components/responses/ImportReport'}
        default: {$ref: '#/components/responses/ImportProblem'}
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
        `wait=N` waits N seconds for the outcome instead of 10. `respond-async` asks for 202 as soon
        as the command is queued or, with `wait=N`, after that wait.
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
      schema:
        type: integer
        format: int64
        minimum: 1
        maximum: 999999999999
    format:
      name: format
      in: query
      description: With `csv`, the answer is text/csv, and a list comes whole.
      schema: {type: string, enum: [json, csv], default: json}
    role:
      name: role
      in: query
      schema: {$ref: '#/components/schemas/Role'}
    state:
      name: state
      in: query
      schema: {$ref: '#/components/schemas/DeviceState'}
    q:
      name: q
      in: query
      description: >-
        Words that must all be part of the name, phone and account number, or of one meter's serial.
        Case, hamza, ة and ه, ى and ي, vowel signs, tatweel, accents, the digits' script and `+()-`
        make no difference. Nothing is a wildcard. A whole phone number is found with or without its
        leading zeros and its country code. With ligatures spelled out, a name is searched as far
        as its 250th character, and a number or serial as far as its 80th. A compound name is found
        with or without its spaces: a word without digits may begin with a word of the name and continue
        into the next.
      schema:
        type: string
        minLength: 1
        maxLength: 200
        examples: ['أحمد علي']
    archived:
      name: archived
      in: query
      schema: {type: boolean}
    meter_id:
      name: meter_id
      in: query
      schema: {$ref: '#/components/schemas/Id'}
    in_service:
      name: in_service
      in: query
      schema: {type: boolean}
    owner:
      name: owner
      in: query
      schema: {type: string, enum: [station, subscriber]}
    kind:
      name: kind
      in: query
      schema: {$ref: '#/components/schemas/AdjustmentKind'}
    method:
      name: method
      in: query
      schema: {$ref: '#/components/schemas/Method'}
    status:
      name: status
      in: query
      schema: {type: string, enum: [open, resolved, all], default: open}
    provider_state:
      name: state
      in: query
      schema: {$ref: '#/components/schemas/ProviderState'}
    result:
      name: result
      in: query
      description: '`differences` is every result but `matched`.'
      schema:
        type: string
        enum:
        - differences
        - matched
        - missing_in_books
        - missing_in_statement
        - wrong_amount
        - repeated
    sms_state:
      name: state
      in: query
      schema: {$ref: '#/components/schemas/SmsState'}
    source_id:
      name: source_id
      in: query
      schema: {$ref: '#/components/schemas/Id'}
    delivered:
      name: delivered
      in: query
      schema: {type: boolean}
    dry_run:
      name: dry_run
      in: query
      schema: {type: boolean}
    encoding:
      name: encoding
      in: query
      schema: {type: string, examples: [windows-1256, utf-16]}
    decimal_mark:
      name: decimal_mark
      in: query
      schema: {type: string, enum: [point, comma]}
    date_order:
      name: date_order
      in: query
      schema: {type: string, enum: [dmy, mdy]}
    columns:
      name: columns
      in: query
      description: >-
        Such as `name_column=Customer`. A header of `-` says that the file has no such column.
      style: form
      explode: true
      schema:
        type: object
        propertyNames: {pattern: '_column$'}
        additionalProperties: {type: string}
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
        A refusal or a passing fault, with `detail` in Arabic or English by `Accept-Language`. A write's
        `x-refusals` lists what its rules commonly refuse; those are stored under the key and appear
        in the review queue.
      headers:
        Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
        Location: {$ref: '#/components/headers/Location'}
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    RateLimited:
      description: '`RATE_LIMITED`. Nothing was done; send the same request after `Retry-After`.'
      headers:
        Retry-After:
          required: true
          description: Seconds to wait.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/Problem'}
    Accepted:
      description: Queued, with no outcome yet. Given only to `Prefer` `respond-async`.
      headers:
        Location: {$ref: '#/components/headers/Location'}
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/json:
          schema: {$ref: '#/components/schemas/Accepted'}
    NoticeReceived:
      description: Kafka has it.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/NoticeReceived'}
    StatementProblem:
      description: For a statement sent as text/csv, it may have the sheet's report too.
      headers:
        Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
        Location: {$ref: '#/components/headers/Location'}
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/StatementProblem'}
    ImportReport:
      description: >-
        With `Accept` `application/x-ndjson`, an import that has something to send gives a `running`
        line before each batch, and then its report or its problem. An interrupted import is a `retry`
        problem with the report's fields.
      content:
        application/json:
          schema: {$ref: '#/components/schemas/ImportReport'}
        application/x-ndjson:
          schema: {$ref: '#/components/schemas/ImportReport'}
    ImportProblem:
      description: SHEET_HAS_ERRORS and an interrupted import have the report's fields too.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ImportProblem'}
  schemas:
    Id:
      type: string
      format: uuid
      examples: ['7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41']
    IdOrNull: {type: [string, 'null'], format: uuid}
    Money:
      type: string
      pattern: '^-?[0-9]+(\.[0-9]+)?$'
      examples: ['1500.00']
    MoneyOrNull: {type: [string, 'null'], pattern: '^-?[0-9]+(\.[0-9]+)?$'}
    Decimal:
      type: string
      pattern: '^[0-9]+(\.[0-9]*[1-9])?$'
      examples: ['1250.5']
    DecimalOrNull: {type: [string, 'null'], pattern: '^[0-9]+(\.[0-9]*[1-9])?$'}
    Time:
      type: string
      format: date-time
      examples: ['2026-10-18T19:02:00Z']
    TimeOrNull: {type: [string, 'null'], format: date-time}
    MoneyInput:
      type: string
      description: An amount, with at most the currency's digits. A JSON number is read too.
      examples: ['1500.00', '١٥٠٠']
    TimeInput:
      type: string
      description: RFC 3339, or a date, which means midnight in the station's zone.
      pattern: '^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])([Tt]([01][0-9]|2[0-3]):[0-5][0-9]:([0-5][0-9]|60)(\.[0-9]+)?([Zz]|[+-]([01][0-9]|2[0-3]):[0-5][0-9]))?$'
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
      required:
      - phase
      - as_of
      - utc_offset
      - items
      - applied
      - posted
      - next_cursor
      - more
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
        meters:
          type: array
          items: {$ref: '#/components/schemas/Meter'}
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
        entries:
          type: array
          items: {type: object}
        review:
          type: array
          items: {$ref: '#/components/schemas/ReviewItem'}
        attempts:
          type: array
          items:
            type: object
            properties:
              budget_ms: {type: integer}
              used_ms: {type: [integer, 'null']}
              in_calls_ms: {type: integer}
              breaker: {type: [string, 'null']}
              evidence:
                type: array
                items: {type: object}
        notices:
          type: array
          items: {type: object}
        sms:
          type: array
          items: {type: object}
        reconciliation:
          type: array
          items: {type: object}
    ProblemCode:
      description: >-
        Stable across releases, which may add more. `x-statuses` has each one's status.
      type: string
      enum:
      - HTTP_MALFORMED
      - QUERY_MALFORMED
      - ROUTE_NOT_FOUND
      - METHOD_NOT_ALLOWED
      - METHOD_NOT_IMPLEMENTED
      - REQUEST_TIMEOUT
      - BODY_TOO_LARGE
      - TOO_MANY_OPERATIONS
      - ENCODING_UNSUPPORTED
      - UNAUTHENTICATED
      - DEVICE_PENDING
      - DEVICE_REVOKED
      - SENT_AFTER_REVOCATION
      - FORBIDDEN
      - JSON_MALFORMED
      - JSON_INVALID_UTF8
      - JSON_DUPLICATE_KEY
      - IDEMPOTENCY_KEY_MISSING
      - IDEMPOTENCY_KEY_INVALID
      - FIELD_UNKNOWN
      - FIELD_MISSING
      - FIELD_REPEATED
      - FIELD_WRONG_TYPE
      - FIELD_NOT_A_CHOICE
      - FIELD_NOT_A_UUID
      - FIELD_NOT_A_TIME
      - FIELD_NOT_A_NUMBER
      - FIELD_AMBIGUOUS_NUMBER
      - FIELD_TOO_PRECISE
      - FIELD_INEXACT_NUMBER
      - FIELD_NEGATIVE
      - FIELD_NOT_POSITIVE
      - FIELD_TOO_LARGE
      - FIELD_TOO_LONG
      - FIELD_EMPTY
      - FIELD_NOT_UTF8
      - FIELD_CONTROL_CHARACTER
      - FIELD_EXCLUDES_ANOTHER
      - FIELD_OUT_OF_ORDER
      - TOKEN_INVALID
      - DIGEST_INVALID
      - SECRETS_NOT_SET_UP
      - SECRET_INVALID
      - FEED_CURSOR_EXPIRED
      - CURSOR_INVALID
      - OPERATION_IN_PROGRESS
      - IDEMPOTENCY_KEY_REUSED
      - IDEMPOTENCY_RECEIPT_UNAVAILABLE
      - COMMAND_FAILED
      - RATE_LIMITED
      - QUEUE_UNAVAILABLE
      - DATABASE_UNAVAILABLE
      - OVERLOADED
      - INTERNAL_ERROR
      - REFUSED
      - SHEET_HAS_ERRORS
      - SHEET_NOT_UTF8
      - SHEET_ENCODING_WRONG
      - SHEET_HEADER_MISSING
      - SHEET_COLUMN_MISSING
      - SHEET_COLUMN_UNCLEAR
      - SHEET_TOO_MANY_ROWS
      - SHEET_QUOTE_UNCLOSED
      - SHEET_ROW_TOO_LONG
      - SHEET_ROW_TOO_WIDE
      - SHEET_NUMBER_AMBIGUOUS
      - SHEET_NUMBER_MANGLED
      - SHEET_NOT_A_DATE
      - SHEET_DATE_AMBIGUOUS
      - SHEET_DATE_MISSING
      - SHEET_DATE_IN_FUTURE
      - SHEET_ROW_UNIDENTIFIED
      - SHEET_READING_BLANK
      - SHEET_METER_REPEATED
      - SHEET_METER_UNKNOWN
      - SHEET_METER_UNCLEAR
      - SHEET_METER_OF_ANOTHER
      - SHEET_ROWS_DISAGREE
      - SHEET_ROW_CHANGED
      - SHEET_LOOKALIKE
      - SHEET_PREVIOUS_DIFFERS
      - SHEET_READING_VOID
      - SHEET_READING_OUTDATED
      - AMOUNT_OVERFLOW
      - MEMBER_NOT_FOUND
      - DEVICE_NOT_FOUND
      - TOO_MANY_MEMBERS
      - TOO_MANY_DEVICES
      - OWN_ROLE
      - TOKEN_IN_USE
      - DEVICE_ALREADY_REVOKED
      - LAST_MANAGER_DEVICE
      - SUBSCRIBER_NOT_FOUND
      - ACCOUNT_NUMBER_DUPLICATE
      - SUBSCRIBER_ARCHIVED
      - METER_NOT_FOUND
      - METER_SERIAL_DUPLICATE
      - METER_REMOVED
      - METER_HAS_UNBILLED
      - TOO_MANY_METERS
      - TOO_MANY_RETIRED_METERS
      - READING_BELOW_PREVIOUS
      - READING_EXCEEDS_DIGITS
      - BLOCKS_INVALID
      - TARIFF_NOT_FOUND
      - TOO_MANY_TARIFFS
      - TARIFF_ALREADY_ENDED
      - TARIFF_ENDS_SOONER
      - PRICE_MISSING
      - INVOICE_NOT_FOUND
      - CONSUMPTION_WOULD_BE_LOST
      - READING_ABOVE_FINAL
      - READING_SUPERSEDED
      - INVOICE_ALREADY_VOID
      - INVOICE_NOT_LATEST
      - ADJUSTMENT_NOT_FOUND
      - ADJUSTMENT_WOULD_BECOME_CREDIT
      - ADJUSTMENT_EXCEEDS_BALANCE
      - ADJUSTMENT_ALREADY_REVERSED
      - PAYMENT_NOT_FOUND
      - INVOICE_VOID
      - INVOICE_CARRIED_FORWARD
      - PAYMENT_REFERENCE_DUPLICATE
      - PAYMENT_EXCEEDS_REMAINING
      - PAYMENT_EXCEEDS_BALANCE
      - PAYMENT_ALREADY_REVERSED
      - HANDOVER_NOT_FOUND
      - HANDOVER_TO_SELF
      - HANDOVER_ALREADY_REVERSED
      - REVIEW_ITEM_NOT_FOUND
      - REVIEW_ALREADY_RESOLVED
      - REVIEW_ENTERED_AGAIN
      - REVIEW_NOT_A_PAYMENT
      - RECOVERED_DIFFERENTLY
      - PERIOD_NOT_FOUND
      - PERIOD_ALREADY_CLOSED
      - PERIOD_IN_FUTURE
      - FIELD_NOT_AN_IDENTIFIER
      - FIELD_SAME_AS_ANOTHER
      - PHONE_NOT_INTERNATIONAL
      - NOTICE_SIGNATURE_INVALID
      - NOTICE_MALFORMED
      - IDEMPOTENCY_KEY_TAKEN
      - PROVIDER_PAYMENT_NOT_FOUND
      - BANK_STATEMENT_NOT_FOUND
      - PROVIDER_NOT_SET_UP
      - PROVIDER_ACCOUNT_INCOMPLETE
      - PROVIDER_AMOUNT_UNSUPPORTED
      - PROVIDER_PAYMENT_UNRESOLVED
      - PROVIDER_PAYMENT_NOT_TAKEN
      - PROVIDER_REFUND_UNRESOLVED
      - PROVIDER_OUTCOME_NOT_UNKNOWN
      - PAYMENT_NEEDS_REFUND
      - REVIEW_AWAITS_DECISION
      - PROVIDER_OUTCOME_OVERDUE
      - PROVIDER_AMOUNT_MISMATCH
      - PROVIDER_NOTICE_UNMATCHED
      - PROVIDER_NOTICE_UNEXPECTED
      - PROVIDER_PAYMENT_ALSO_BY_HAND
      - PROVIDER_CHARGED_TWICE
      - PROVIDER_REFUNDED_TWICE
      - PROVIDER_CHARGE_FAILED_LATE
      - PROVIDER_REFUND_FAILED_LATE
      - TEMPLATE_INVALID
      - QUIET_HOURS_INVALID
      - WEBHOOK_URL_INVALID
      - EVENT_TYPE_UNKNOWN
      - WEBHOOK_URL_NOT_ALLOWED
      - WEBHOOK_SECRET_INVALID
      - TOO_MANY_WEBHOOKS
      - WEBHOOK_NOT_FOUND
      - EVENT_NOT_FOUND
      - REMINDER_RUN_NOT_FOUND
      x-statuses:
        HTTP_MALFORMED: 400
        QUERY_MALFORMED: 400
        ROUTE_NOT_FOUND: 404
        METHOD_NOT_ALLOWED: 405
        METHOD_NOT_IMPLEMENTED: 501
        REQUEST_TIMEOUT: 408
        BODY_TOO_LARGE: 413
        TOO_MANY_OPERATIONS: 413
        ENCODING_UNSUPPORTED: 415
        UNAUTHENTICATED: 401
        DEVICE_PENDING: 401
        DEVICE_REVOKED: 401
        SENT_AFTER_REVOCATION: 403
        FORBIDDEN: 403
        JSON_MALFORMED: 400
        JSON_INVALID_UTF8: 400
        JSON_DUPLICATE_KEY: 400
        IDEMPOTENCY_KEY_MISSING: 400
        IDEMPOTENCY_KEY_INVALID: 400
        FIELD_UNKNOWN: 422
        FIELD_MISSING: 422
        FIELD_REPEATED: 422
        FIELD_WRONG_TYPE: 422
        FIELD_NOT_A_CHOICE: 422
        FIELD_NOT_A_UUID: 422
        FIELD_NOT_A_TIME: 422
        FIELD_NOT_A_NUMBER: 422
        FIELD_AMBIGUOUS_NUMBER: 422
        FIELD_TOO_PRECISE: 422
        FIELD_INEXACT_NUMBER: 422
        FIELD_NEGATIVE: 422
        FIELD_NOT_POSITIVE: 422
        FIELD_TOO_LARGE: 422
        FIELD_TOO_LONG: 422
        FIELD_EMPTY: 422
        FIELD_NOT_UTF8: 422
        FIELD_CONTROL_CHARACTER: 422
        FIELD_EXCLUDES_ANOTHER: 422
        FIELD_OUT_OF_ORDER: 422
        TOKEN_INVALID: 422
        DIGEST_INVALID: 422
        SECRETS_NOT_SET_UP: 501
        SECRET_INVALID: 422
        FEED_CURSOR_EXPIRED: 410
        CURSOR_INVALID: 422
        OPERATION_IN_PROGRESS: 409
        IDEMPOTENCY_KEY_REUSED: 409
        IDEMPOTENCY_RECEIPT_UNAVAILABLE: 409
        COMMAND_FAILED: 422
        RATE_LIMITED: 429
        QUEUE_UNAVAILABLE: 503
        DATABASE_UNAVAILABLE: 503
        OVERLOADED: 503
        INTERNAL_ERROR: 500
        REFUSED: 409
        SHEET_HAS_ERRORS: 422
        SHEET_NOT_UTF8: 422
        SHEET_ENCODING_WRONG: 422
        SHEET_HEADER_MISSING: 422
        SHEET_COLUMN_MISSING: 422
        SHEET_COLUMN_UNCLEAR: 422
        SHEET_TOO_MANY_ROWS: 422
        SHEET_QUOTE_UNCLOSED: 422
        SHEET_ROW_TOO_LONG: 422
        SHEET_ROW_TOO_WIDE: 422
        SHEET_NUMBER_AMBIGUOUS: 422
        SHEET_NUMBER_MANGLED: 422
        SHEET_NOT_A_DATE: 422
        SHEET_DATE_AMBIGUOUS: 422
        SHEET_DATE_MISSING: 422
        SHEET_DATE_IN_FUTURE: 422
        SHEET_ROW_UNIDENTIFIED: 422
        SHEET_READING_BLANK: 422
        SHEET_METER_REPEATED: 422
        SHEET_METER_UNKNOWN: 422
        SHEET_METER_UNCLEAR: 422
        SHEET_METER_OF_ANOTHER: 422
        SHEET_ROWS_DISAGREE: 422
        SHEET_ROW_CHANGED: 422
        SHEET_LOOKALIKE: 422
        SHEET_PREVIOUS_DIFFERS: 422
        SHEET_READING_VOID: 422
        SHEET_READING_OUTDATED: 422
        AMOUNT_OVERFLOW: 422
        MEMBER_NOT_FOUND: 404
        DEVICE_NOT_FOUND: 404
        TOO_MANY_MEMBERS: 409
        TOO_MANY_DEVICES: 409
        OWN_ROLE: 403
        TOKEN_IN_USE: 409
        DEVICE_ALREADY_REVOKED: 409
        LAST_MANAGER_DEVICE: 409
        SUBSCRIBER_NOT_FOUND: 404
        ACCOUNT_NUMBER_DUPLICATE: 409
        SUBSCRIBER_ARCHIVED: 409
        METER_NOT_FOUND: 404
        METER_SERIAL_DUPLICATE: 409
        METER_REMOVED: 409
        METER_HAS_UNBILLED: 409
        TOO_MANY_METERS: 409
        TOO_MANY_RETIRED_METERS: 409
        READING_BELOW_PREVIOUS: 422
        READING_EXCEEDS_DIGITS: 422
        BLOCKS_INVALID: 422
        TARIFF_NOT_FOUND: 404
        TOO_MANY_TARIFFS: 409
        TARIFF_ALREADY_ENDED: 422
        TARIFF_ENDS_SOONER: 409
        PRICE_MISSING: 422
        INVOICE_NOT_FOUND: 404
        CONSUMPTION_WOULD_BE_LOST: 409
        READING_ABOVE_FINAL: 422
        READING_SUPERSEDED: 409
        INVOICE_ALREADY_VOID: 409
        INVOICE_NOT_LATEST: 409
        ADJUSTMENT_NOT_FOUND: 404
        ADJUSTMENT_WOULD_BECOME_CREDIT: 409
        ADJUSTMENT_EXCEEDS_BALANCE: 409
        ADJUSTMENT_ALREADY_REVERSED: 409
        PAYMENT_NOT_FOUND: 404
        INVOICE_VOID: 409
        INVOICE_CARRIED_FORWARD: 409
        PAYMENT_REFERENCE_DUPLICATE: 409
        PAYMENT_EXCEEDS_REMAINING: 409
        PAYMENT_EXCEEDS_BALANCE: 409
        PAYMENT_ALREADY_REVERSED: 409
        HANDOVER_NOT_FOUND: 404
        HANDOVER_TO_SELF: 403
        HANDOVER_ALREADY_REVERSED: 409
        REVIEW_ITEM_NOT_FOUND: 404
        REVIEW_ALREADY_RESOLVED: 409
        REVIEW_ENTERED_AGAIN: 409
        REVIEW_NOT_A_PAYMENT: 409
        RECOVERED_DIFFERENTLY: 409
        PERIOD_NOT_FOUND: 404
        PERIOD_ALREADY_CLOSED: 422
        PERIOD_IN_FUTURE: 422
        FIELD_NOT_AN_IDENTIFIER: 422
        FIELD_SAME_AS_ANOTHER: 422
        PHONE_NOT_INTERNATIONAL: 422
        NOTICE_SIGNATURE_INVALID: 400
        NOTICE_MALFORMED: 400
        IDEMPOTENCY_KEY_TAKEN: 409
        PROVIDER_PAYMENT_NOT_FOUND: 404
        BANK_STATEMENT_NOT_FOUND: 404
        PROVIDER_NOT_SET_UP: 422
        PROVIDER_ACCOUNT_INCOMPLETE: 422
        PROVIDER_AMOUNT_UNSUPPORTED: 422
        PROVIDER_PAYMENT_UNRESOLVED: 409
        PROVIDER_PAYMENT_NOT_TAKEN: 409
        PROVIDER_REFUND_UNRESOLVED: 409
        PROVIDER_OUTCOME_NOT_UNKNOWN: 409
        PAYMENT_NEEDS_REFUND: 409
        REVIEW_AWAITS_DECISION: 409
        PROVIDER_OUTCOME_OVERDUE: 409
        PROVIDER_AMOUNT_MISMATCH: 409
        PROVIDER_NOTICE_UNMATCHED: 404
        PROVIDER_NOTICE_UNEXPECTED: 409
        PROVIDER_PAYMENT_ALSO_BY_HAND: 409
        PROVIDER_CHARGED_TWICE: 409
        PROVIDER_REFUNDED_TWICE: 409
        PROVIDER_CHARGE_FAILED_LATE: 409
        PROVIDER_REFUND_FAILED_LATE: 409
        TEMPLATE_INVALID: 422
        QUIET_HOURS_INVALID: 422
        WEBHOOK_URL_INVALID: 422
        EVENT_TYPE_UNKNOWN: 422
        WEBHOOK_URL_NOT_ALLOWED: 422
        WEBHOOK_SECRET_INVALID: 422
        TOO_MANY_WEBHOOKS: 409
        WEBHOOK_NOT_FOUND: 404
        EVENT_NOT_FOUND: 404
        REMINDER_RUN_NOT_FOUND: 404
    DecimalInput:
      type: string
      description: A reading, a multiplier or a price. A JSON number is read too.
      examples: ['1250.5']
    EntryKind:
      x-labels: entry_kind
      enum:
      - closing
      - opening
      - opening_balance
      - invoice
      - void
      - discount
      - write_off
      - fee
      - adjustment_reversal
      - payment
      - reversal
      - handover
      - handover_reversal
      type: string
    Account:
      x-labels: account
      type: string
      enum:
      - receivable
      - cash
      - clearing
      - till
      - revenue
      - discounts
      - write_offs
      - opening_equity
      - carried_forward
    Reversal:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        member_id: {$ref: '#/components/schemas/Id'}
        reason: {type: string}
        occurred_at: {$ref: '#/components/schemas/Time'}
    Station:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        currency: {type: string, examples: [YER]}
        currency_digits: {type: integer}
        timezone: {type: string, examples: [Asia/Aden]}
        country: {type: string, examples: [YE]}
        cycle: {type: string, enum: [month, '15-days', '10-days']}
        closed_until: {$ref: '#/components/schemas/TimeOrNull'}
    Entry:
      type: object
      properties:
        number:
          type: integer
          format: int64
          description: Its place in the station's ledger.
        kind: {$ref: '#/components/schemas/EntryKind'}
        amount:
          $ref: '#/components/schemas/Money'
          description: Positive if it raises the balance.
        balance: {$ref: '#/components/schemas/Money', description: After this entry.}
        occurred_at: {$ref: '#/components/schemas/Time'}
        effective_at: {$ref: '#/components/schemas/Time'}
        document_id: {$ref: '#/components/schemas/Id'}
        reverses:
          type: [integer, 'null']
          format: int64
          description: The number of the entry that it undoes.
        member_id:
          $ref: '#/components/schemas/IdOrNull'
          description: Who took the money, wrote the document, or undid it.
        reason: {type: [string, 'null']}
    Summary:
      type: object
      properties:
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/TimeOrNull'}
        opening:
          $ref: '#/components/schemas/Money'
          description: Outstanding at `from`.
        opening_balances:
          $ref: '#/components/schemas/Money'
          description: Brought in with new subscribers.
        billed: {$ref: '#/components/schemas/Money', description: Invoices and fees.}
        collected: {$ref: '#/components/schemas/Money'}
        discounts: {$ref: '#/components/schemas/Money'}
        write_offs: {$ref: '#/components/schemas/Money'}
        outstanding:
          $ref: '#/components/schemas/Money'
          description: The sum of all balances at `until`.
    Ageing:
      type: object
      properties:
        until: {$ref: '#/components/schemas/TimeOrNull'}
        days_0_30: {$ref: '#/components/schemas/Money'}
        days_31_60: {$ref: '#/components/schemas/Money'}
        days_61_90: {$ref: '#/components/schemas/Money'}
        days_over_90: {$ref: '#/components/schemas/Money'}
        debt: {$ref: '#/components/schemas/Money'}
        debtors: {type: integer}
        credit:
          $ref: '#/components/schemas/Money'
          description: What the station owes its subscribers.
        outstanding: {$ref: '#/components/schemas/Money'}
    TrialBalance:
      type: object
      properties:
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/TimeOrNull'}
        debit_balances: {$ref: '#/components/schemas/Money'}
        credit_balances: {$ref: '#/components/schemas/Money'}
        items:
          type: array
          items: {$ref: '#/components/schemas/AccountBalance'}
    AccountBalance:
      type: object
      properties:
        account: {$ref: '#/components/schemas/Account'}
        provider: {type: [string, 'null'], description: Names a clearing account.}
        opening: {$ref: '#/components/schemas/Money'}
        debits: {$ref: '#/components/schemas/Money'}
        credits: {$ref: '#/components/schemas/Money'}
        balance:
          $ref: '#/components/schemas/Money'
          description: Positive for a debit balance.
    EventType:
      description: What an event or a webhook tells of. Later releases add more.
      x-labels: event_type
      type: string
      enum:
      - member.added
      - member.edited
      - device.enrolled
      - device.approved
      - device.revoked
      - subscriber.added
      - subscriber.edited
      - subscriber.archived
      - subscriber.restored
      - meter.added
      - meter.removed
      - tariff.saved
      - tariff.ended
      - invoice.issued
      - invoice.voided
      - adjustment.posted
      - adjustment.reversed
      - payment.received
      - payment.reversed
      - handover.recorded
      - handover.reversed
      - operation.refused
      - review.resolved
      - period.closed
      - provider_account.saved
      - provider_payment.received
      - provider_payment.processing
      - provider_payment.unknown
      - provider_payment.escalated
      - provider_payment.succeeded
      - provider_payment.failed
      - provider_payment.refunded
      - provider_refund.requested
      - provider_refund.failed
      - statement.received
      - sms.configured
      - reminder.requested
      - reminder.queued
      - webhook.added
      - webhook.changed
    Role:
      x-labels: member_role
      type: string
      enum: [manager, collector]
    DeviceState:
      x-labels: device_state
      type: string
      enum: [pending, approved, revoked]
    EnrolDevice:
      description: The client makes the token. Send it or its hash; only the hash is kept.
      type: object
      additionalProperties: false
      properties:
        member_id: {$ref: '#/components/schemas/Id', description: 'The sender, if absent.'}
        name: {type: string, minLength: 1, maxLength: 200}
        token: {type: string, minLength: 32, maxLength: 256, writeOnly: true}
        token_sha256: {type: string, pattern: '^[0-9a-fA-F]{64}$'}
    DeviceAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        member_id: {$ref: '#/components/schemas/Id'}
        name: {type: [string, 'null']}
        state: {$ref: '#/components/schemas/DeviceState'}
    Member:
      allOf: [{$ref: '#/components/schemas/MemberAnswer'}]
      properties:
        cash_held: {$ref: '#/components/schemas/Money'}
    Device:
      allOf: [{$ref: '#/components/schemas/DeviceAnswer'}]
      properties:
        revoked_at: {$ref: '#/components/schemas/TimeOrNull'}
    Me:
      type: object
      properties:
        member: {$ref: '#/components/schemas/Member'}
        device: {$ref: '#/components/schemas/Device'}
        station: {$ref: '#/components/schemas/Station'}
    AddSubscriber:
      examples:
      - {name: 'أحمد علي', phone: '771234567', opening_balance: '5000'}
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, minLength: 1, maxLength: 200}
        phone: {type: string, maxLength: 40}
        account_number:
          type: string
          maxLength: 64
          description: Unique in the station, without regard to case, spaces or the digits' script.
        opening_balance:
          $ref: '#/components/schemas/MoneyInput'
          description: >-
            Negative for credit. Of either sign, and in size below 1000000000000, to the currency's
            decimals.
        occurred_at: {$ref: '#/components/schemas/TimeInput'}
    EditSubscriber:
      description: >-
        An absent field is left as it is; an empty phone or account number is removed.
      type: object
      additionalProperties: false
      properties:
        name: {type: string, minLength: 1, maxLength: 200}
        phone: {type: string, maxLength: 40}
        account_number: {type: string, maxLength: 64}
    SubscriberAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        phone: {type: [string, 'null']}
        account_number: {type: [string, 'null']}
        balance:
          $ref: '#/components/schemas/Money'
          description: What the subscriber owes; negative for credit.
        archived: {type: boolean}
    Subscriber:
      allOf: [{$ref: '#/components/schemas/SubscriberAnswer'}]
      properties:
        opening_balance: {$ref: '#/components/schemas/Money'}
    Statement:
      type: object
      properties:
        subscriber: {$ref: '#/components/schemas/Subscriber'}
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/TimeOrNull'}
        opening: {$ref: '#/components/schemas/Money'}
        debits: {$ref: '#/components/schemas/Money'}
        credits: {$ref: '#/components/schemas/Money'}
        closing: {$ref: '#/components/schemas/Money'}
        items:
          type: array
          items: {$ref: '#/components/schemas/Entry'}
    AddMeter:
      type: object
      additionalProperties: false
      required: [subscriber_id, serial, initial_reading]
      properties:
        subscriber_id: {$ref: '#/components/schemas/Id'}
        serial: {type: string, minLength: 1, maxLength: 64}
        initial_reading:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000000, to 3 decimals.
        digits:
          type: integer
          minimum: 1
          maximum: 12
          description: Whole digits on the meter's dial.
        multiplier:
          $ref: '#/components/schemas/DecimalInput'
          description: Above 0 and below 1000000, to 3 decimals.
    ReplaceMeter:
      description: >-
        `final_reading` and `rollover` are the old meter's; the rest is the new one's, which keeps
        the old multiplier unless one is sent.
      type: object
      additionalProperties: false
      required: [final_reading, serial, initial_reading]
      properties:
        final_reading:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000000, to 3 decimals.
        rollover: {type: boolean}
        serial: {type: string, minLength: 1, maxLength: 64}
        initial_reading:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000000, to 3 decimals.
        digits:
          type: integer
          minimum: 1
          maximum: 12
          description: Whole digits on the meter's dial.
        multiplier:
          $ref: '#/components/schemas/DecimalInput'
          description: Above 0 and below 1000000, to 3 decimals.
    MeterAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/Id'}
        serial: {type: string}
        reading: {$ref: '#/components/schemas/Decimal', description: As last billed.}
        digits: {type: [integer, 'null']}
        multiplier: {$ref: '#/components/schemas/Decimal'}
        unbilled_consumption:
          $ref: '#/components/schemas/Decimal'
          description: Left by the meters that this one replaced.
        in_service: {type: boolean}
    Meter:
      allOf: [{$ref: '#/components/schemas/MeterAnswer'}]
      properties:
        initial_reading: {$ref: '#/components/schemas/Decimal'}
        final_reading: {$ref: '#/components/schemas/DecimalOrNull'}
        replaced_by: {$ref: '#/components/schemas/IdOrNull'}
        last_invoice_id: {$ref: '#/components/schemas/IdOrNull'}
    AdjustmentKind:
      x-labels: adjustment_kind
      type: string
      enum: [discount, write_off, fee]
    SaveTariff:
      description: Send `price_per_kwh` or `blocks`.
      examples: [{price_per_kwh: '300', fixed_fee: '1000'}]
      type: object
      additionalProperties: false
      properties:
        price_per_kwh:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000, to 6 decimals.
        blocks:
          type: array
          maxItems: 20
          items: {$ref: '#/components/schemas/Block'}
          description: Applied to the billing cycle's running consumption.
        fixed_fee:
          $ref: '#/components/schemas/MoneyInput'
          description: >-
            Once per meter per cycle. Without one, a station's tariff keeps the fee in force, and
            a subscriber's takes the station's. 0 ends the fee. From 0 to below 1000000000000, to
            the currency's decimals.
        subscriber_id: {$ref: '#/components/schemas/Id'}
        effective_from: {$ref: '#/components/schemas/TimeInput'}
        effective_until: {$ref: '#/components/schemas/TimeInput'}
    Block:
      type: object
      additionalProperties: false
      required: [price_per_kwh]
      properties:
        up_to:
          $ref: '#/components/schemas/DecimalInput'
          description: >-
            Absent on the last block alone. Above 0 and below 1000000000000, to 3 decimals.
        price_per_kwh:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000, to 6 decimals.
    IssueInvoice:
      examples: [{meter_id: '7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41', reading: '1250'}]
      type: object
      additionalProperties: false
      required: [meter_id, reading]
      properties:
        meter_id: {$ref: '#/components/schemas/Id'}
        reading:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000000, to 3 decimals.
        read_at: {$ref: '#/components/schemas/TimeInput'}
        previous_reading:
          $ref: '#/components/schemas/DecimalInput'
          description: >-
            If it is not the server's, another phone got there first. From 0 to below 1000000000000,
            to 3 decimals.
        rollover:
          type: boolean
          description: The meter passed its last digit. Its `digits` must be known.
        price_per_kwh:
          $ref: '#/components/schemas/DecimalInput'
          description: >-
            Counts only where no tariff applies and the station has never saved one. From 0 to below
            1000000000, to 6 decimals.
    TariffAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/IdOrNull'}
        price_per_kwh: {$ref: '#/components/schemas/DecimalOrNull'}
        blocks:
          type: [array, 'null']
          items: {$ref: '#/components/schemas/TariffBlock'}
        fixed_fee: {$ref: '#/components/schemas/MoneyOrNull'}
        effective_from: {$ref: '#/components/schemas/Time'}
        effective_until: {$ref: '#/components/schemas/TimeOrNull'}
    TariffBlock:
      type: object
      properties:
        up_to: {$ref: '#/components/schemas/DecimalOrNull'}
        price_per_kwh: {$ref: '#/components/schemas/Decimal'}
    InvoiceAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        number:
          type: integer
          format: int64
          description: Gapless within the station.
        subscriber_id: {$ref: '#/components/schemas/Id'}
        meter_id: {$ref: '#/components/schemas/Id'}
        previous_reading: {$ref: '#/components/schemas/Decimal'}
        reading: {$ref: '#/components/schemas/Decimal'}
        consumption: {$ref: '#/components/schemas/Decimal'}
        lines:
          type: [array, 'null']
          items: {$ref: '#/components/schemas/InvoiceLine'}
        amount:
          $ref: '#/components/schemas/Money'
          description: The sum of the lines, and all that enters the ledger.
        arrears: {$ref: '#/components/schemas/Money', description: The balance before.}
        total:
          $ref: '#/components/schemas/Money'
          description: '`amount` plus `arrears`, and never below zero.'
        remaining:
          $ref: '#/components/schemas/Money'
          description: >-
            The balance less the live invoices and fees after this one, never below zero.
        status: {type: string, enum: [unpaid, partly_paid, paid, void]}
        carried_into:
          $ref: '#/components/schemas/IdOrNull'
          description: The subscriber's newest live invoice, which alone takes payment.
        tariff_id: {$ref: '#/components/schemas/IdOrNull'}
        corrects: {$ref: '#/components/schemas/IdOrNull'}
        balance: {$ref: '#/components/schemas/Money'}
        read_at: {$ref: '#/components/schemas/Time'}
    InvoiceLine:
      type: object
      properties:
        kind: {type: string, enum: [energy, fixed_fee]}
        consumption: {$ref: '#/components/schemas/DecimalOrNull'}
        price_per_kwh: {$ref: '#/components/schemas/DecimalOrNull'}
        amount: {$ref: '#/components/schemas/Money'}
    Tariff:
      allOf: [{$ref: '#/components/schemas/TariffAnswer'}]
      properties:
        first_day:
          type: string
          description: Only in `/v1/changes`. The station's day that holds `effective_from`.
        member_id: {$ref: '#/components/schemas/Id'}
    Invoice:
      allOf: [{$ref: '#/components/schemas/InvoiceAnswer'}]
      properties:
        subscriber_name: {type: string}
        account_number: {type: [string, 'null']}
        tariff: {oneOf: [{$ref: '#/components/schemas/Tariff'}, {type: 'null'}]}
        occurred_at: {$ref: '#/components/schemas/Time'}
        effective_at: {$ref: '#/components/schemas/Time'}
        member_id: {$ref: '#/components/schemas/Id'}
        void: {oneOf: [{$ref: '#/components/schemas/Reversal'}, {type: 'null'}]}
    Adjustment:
      allOf: [{$ref: '#/components/schemas/EntryAnswer'}]
      properties:
        kind: {$ref: '#/components/schemas/AdjustmentKind'}
        reason: {type: string}
        occurred_at: {$ref: '#/components/schemas/Time'}
        effective_at: {$ref: '#/components/schemas/Time'}
        member_id: {$ref: '#/components/schemas/Id'}
        reversed: {type: boolean}
        reversal: {oneOf: [{$ref: '#/components/schemas/Reversal'}, {type: 'null'}]}
    Method:
      x-labels: payment_method
      type: string
      enum: [cash, transfer]
    TakePayment:
      examples:
      - subscriber_id: '7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41'
        amount: '10000'
        method: cash
      type: object
      additionalProperties: false
      required: [subscriber_id, amount, method]
      properties:
        subscriber_id: {$ref: '#/components/schemas/Id'}
        amount:
          $ref: '#/components/schemas/MoneyInput'
          description: Above 0 and below 1000000000000, to the currency's decimals.
        method: {$ref: '#/components/schemas/Method'}
        invoice_id:
          $ref: '#/components/schemas/Id'
          description: Without it the payment goes to the account, capped by the balance.
        provider: {type: string, maxLength: 64}
        provider_reference:
          type: string
          maxLength: 128
          description: Unique per provider among live payments.
        received_at: {$ref: '#/components/schemas/TimeInput'}
        allow_credit: {type: boolean, description: Lifts the caps; the excess is credit.}
        replaces:
          $ref: '#/components/schemas/Id'
          description: The refused key of a voucher that is being entered again.
        voucher_number:
          type: integer
          minimum: 1
          maximum: 999999999999
          format: int64
    Payment:
      allOf: [{$ref: '#/components/schemas/PaymentAnswer'}]
      properties:
        subscriber_name: {type: string}
        account_number: {type: [string, 'null']}
        occurred_at: {$ref: '#/components/schemas/Time'}
        effective_at: {$ref: '#/components/schemas/Time'}
        member_id: {$ref: '#/components/schemas/Id'}
        invoice_id: {$ref: '#/components/schemas/IdOrNull'}
        provider: {type: [string, 'null']}
        provider_reference: {type: [string, 'null']}
        voucher_number: {type: [integer, 'null'], format: int64}
        replaces: {$ref: '#/components/schemas/IdOrNull'}
        reversed: {type: boolean}
        reversal: {oneOf: [{$ref: '#/components/schemas/Reversal'}, {type: 'null'}]}
    Collections:
      type: object
      properties:
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/TimeOrNull'}
        collected: {$ref: '#/components/schemas/Money'}
        items:
          type: array
          items: {$ref: '#/components/schemas/Collection'}
    Collection:
      type: object
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        method: {$ref: '#/components/schemas/Method'}
        payments: {type: integer}
        received: {$ref: '#/components/schemas/Money'}
        reversed: {$ref: '#/components/schemas/Money'}
        collected: {$ref: '#/components/schemas/Money'}
    Handover:
      allOf: [{$ref: '#/components/schemas/HandoverAnswer'}]
      properties:
        recorded_by: {$ref: '#/components/schemas/Id'}
        occurred_at: {$ref: '#/components/schemas/Time'}
        effective_at: {$ref: '#/components/schemas/Time'}
        reversed: {type: boolean}
        reversal: {oneOf: [{$ref: '#/components/schemas/Reversal'}, {type: 'null'}]}
    Cash:
      type: object
      properties:
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/TimeOrNull'}
        cash_held:
          $ref: '#/components/schemas/Money'
          description: The balance of all members' cash, which is `cash_due` less `surplus`.
        cash_due:
          $ref: '#/components/schemas/Money'
          description: What members have still to hand over. Nobody's surplus lessens it.
        surplus:
          $ref: '#/components/schemas/Money'
          description: What other members have handed over beyond their uploaded payments.
        refused_cash: {$ref: '#/components/schemas/Money'}
        items:
          type: array
          items: {$ref: '#/components/schemas/CashHolder'}
    CashHolder:
      type: object
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        opening: {$ref: '#/components/schemas/Money'}
        collected: {$ref: '#/components/schemas/Money'}
        handed_over: {$ref: '#/components/schemas/Money'}
        cash_held:
          $ref: '#/components/schemas/Money'
          description: At `until`. Negative if a handover ran ahead of the uploads.
        refused_cash:
          $ref: '#/components/schemas/Money'
          description: Taken, refused, and now awaiting review. Each voucher counts once.
        refused_vouchers: {type: integer}
    VoucherGaps:
      type: object
      properties:
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/TimeOrNull'}
        missing: {type: integer, format: int64}
        items:
          type: array
          items: {$ref: '#/components/schemas/VoucherGap'}
    VoucherGap:
      description: The numbers from `first` to `last`, inclusive, have not been seen.
      type: object
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        first: {type: integer, format: int64}
        last: {type: integer, format: int64}
        missing: {type: integer, format: int64}
    RecordHandover:
      x-message: HandOver
      type: object
      additionalProperties: false
      required: [member_id, amount]
      properties:
        member_id:
          $ref: '#/components/schemas/Id'
          description: Who gave it. Another manager records it.
        amount:
          $ref: '#/components/schemas/MoneyInput'
          description: Above 0 and below 1000000000000, to the currency's decimals.
        occurred_at: {$ref: '#/components/schemas/TimeInput'}
    Resolve:
      type: object
      additionalProperties: false
      required: [decision, reason]
      properties:
        decision: {type: string, enum: [post, dismiss]}
        reason: {type: string, minLength: 1, maxLength: 500}
        subscriber_id:
          $ref: '#/components/schemas/Id'
          description: Posts to this account instead of the voucher's.
        provider_reference:
          type: string
          maxLength: 128
          description: Posts under this reference instead of the voucher's.
    ResolutionAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        resolution: {type: string, enum: [posted, dismissed]}
        payment_id: {$ref: '#/components/schemas/IdOrNull'}
        balance: {$ref: '#/components/schemas/MoneyOrNull'}
    ReviewItem:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        key: {$ref: '#/components/schemas/Id'}
        member_id: {$ref: '#/components/schemas/IdOrNull'}
        operation: {type: string}
        code: {$ref: '#/components/schemas/ProblemCode'}
        arrived_at: {$ref: '#/components/schemas/Time'}
        path:
          type: [string, 'null']
          description: Null, as is the member, for a provider's notice.
        request: {type: object}
        cash:
          $ref: '#/components/schemas/MoneyOrNull'
          description: The amount, if it was a payment in cash.
        voucher_number: {type: [integer, 'null'], format: int64}
        replaces:
          $ref: '#/components/schemas/IdOrNull'
          description: The first refusal of the same voucher.
        entered_again_as:
          $ref: '#/components/schemas/IdOrNull'
          description: The latest refusal of the same voucher, which is the one to post.
        status: {type: string, enum: [open, resolved]}
        resolution:
          type: [string, 'null']
          enum: [posted, dismissed, replaced, settled, null]
        resolution_id: {$ref: '#/components/schemas/IdOrNull'}
        resolved_by: {$ref: '#/components/schemas/IdOrNull'}
        resolved_at: {$ref: '#/components/schemas/TimeOrNull'}
        reason: {type: [string, 'null']}
    ClosePeriod:
      type: object
      additionalProperties: false
      required: [until]
      properties:
        until:
          $ref: '#/components/schemas/TimeInput'
          description: Exclusive, after the last close and not in the future.
    Period:
      allOf: [{$ref: '#/components/schemas/PeriodAnswer'}]
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        closed_at: {$ref: '#/components/schemas/Time'}
    Provider: {x-labels: provider, type: string, enum: [stripe, mtn_momo]}
    ProviderState:
      x-labels: provider_state
      type: string
      enum:
      - received
      - processing
      - succeeded
      - failed
      - outcome_unknown
      - refunded
    SaveProviderAccount:
      type: object
      additionalProperties: false
      required: [provider]
      properties:
        provider: {$ref: '#/components/schemas/Provider'}
        secret_key:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: Stripe needs it.
        notice_secret:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: Stripe's signing secret. The one before it holds for three more days.
        environment:
          type: string
          minLength: 1
          maxLength: 64
          description: MoMo needs it.
          examples: [sandbox, mtnghana]
        api_user:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: MoMo needs it.
        api_key:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: MoMo needs it.
        subscription_key:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: MoMo needs it. That of Collections.
        refund_api_user:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: MoMo's, for Disbursements, if it differs.
        refund_api_key:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: MoMo's, for Disbursements, if it differs.
        refund_subscription_key:
          type: string
          minLength: 1
          maxLength: 512
          writeOnly: true
          description: MoMo needs it to refund. That of Disbursements.
        when_open:
          type: string
          enum: [queue, refuse]
          description: '`queue` in a new account.'
        concurrency:
          type: integer
          minimum: 1
          maximum: 64
          description: '`8` in a new account.'
        timeout_seconds:
          type: integer
          minimum: 1
          maximum: 90
          description: '`20` in a new account.'
        deadline_seconds:
          type: integer
          minimum: 1
          maximum: 3600
          description: '`120` in a new account.'
        max_unknown_seconds:
          type: integer
          minimum: 1
          maximum: 2592000
          description: '`86400` in a new account.'
        availability:
          type: string
          enum: [enabled, disabled]
          description: '`enabled` in a new account.'
    RequestProviderPayment:
      type: object
      additionalProperties: false
      required: [subscriber_id, amount, provider]
      properties:
        subscriber_id: {$ref: '#/components/schemas/Id'}
        amount:
          $ref: '#/components/schemas/MoneyInput'
          description: Above 0 and below 1000000000000, to the currency's decimals.
        provider: {$ref: '#/components/schemas/Provider'}
        fallback_provider:
          $ref: '#/components/schemas/Provider'
          description: Used only if the first cannot have taken the money.
        payment_method:
          type: string
          minLength: 1
          maxLength: 255
          description: Stripe needs it.
        customer:
          type: string
          minLength: 1
          maxLength: 255
          description: Stripe's, for a saved card.
        payer_phone:
          type: string
          minLength: 1
          maxLength: 40
          description: MoMo needs it, with its country code.
        allow_credit: {type: boolean, default: false}
    ProviderAccountAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        provider: {$ref: '#/components/schemas/Provider'}
        notice_path: {type: string}
        availability: {type: string, enum: [enabled, disabled]}
        when_open: {type: string, enum: [queue, refuse]}
        concurrency: {type: integer}
        timeout_seconds: {type: integer}
        deadline_seconds: {type: integer}
        max_unknown_seconds: {type: integer}
    ProviderPaymentAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/Id'}
        amount: {$ref: '#/components/schemas/Money'}
        provider: {$ref: '#/components/schemas/Provider'}
        state: {$ref: '#/components/schemas/ProviderState'}
        provider_reference: {type: [string, 'null']}
        status_path: {type: string}
        action: {type: [string, 'null'], enum: [query, null]}
    ReconcileAnswer:
      allOf: [{$ref: '#/components/schemas/StatementSheet'}]
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        settled:
          type: integer
          format: int64
          description: Charges that it settled.
        status_path: {type: string}
    ProviderAccount:
      allOf: [{$ref: '#/components/schemas/ProviderAccountAnswer'}]
      properties:
        environment: {type: [string, 'null']}
    ProviderPayment:
      allOf: [{$ref: '#/components/schemas/ProviderPaymentAnswer'}]
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        failure: {type: [string, 'null']}
        unknown:
          oneOf: [{$ref: '#/components/schemas/UnknownOutcome'}, {type: 'null'}]
        refund:
          oneOf: [{$ref: '#/components/schemas/ProviderAttempt'}, {type: 'null'}]
        created_at: {$ref: '#/components/schemas/Time'}
    ProviderAttempt:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        kind: {type: string, enum: [charge, refund]}
        key: {$ref: '#/components/schemas/IdOrNull'}
        provider: {$ref: '#/components/schemas/Provider'}
        state: {$ref: '#/components/schemas/ProviderState'}
        provider_reference: {type: [string, 'null']}
        failure: {type: [string, 'null']}
        calls: {type: integer}
        started_at: {$ref: '#/components/schemas/Time'}
        deadline: {$ref: '#/components/schemas/Time'}
        unknown:
          oneOf: [{$ref: '#/components/schemas/UnknownOutcome'}, {type: 'null'}]
    UnknownOutcome:
      type: object
      properties:
        owner: {type: string, enum: [sanad, manager]}
        since: {$ref: '#/components/schemas/Time'}
        next_query_at: {$ref: '#/components/schemas/Time'}
        decide_by:
          $ref: '#/components/schemas/Time'
          description: When it goes to a manager.
        last_evidence: {$ref: '#/components/schemas/Evidence'}
    Evidence:
      type: object
      properties:
        at: {$ref: '#/components/schemas/Time'}
        source: {type: string, enum: [call, notice, statement, decision]}
        step:
          type: [string, 'null']
          enum: [prepare, submit, query, cancel, null]
        finding:
          type: string
          enum:
          - held_back
          - shut_out
          - not_sent
          - no_answer
          - rejected
          - unsubmitted
          - pending
          - stalled
          - declined
          - succeeded
          - hint
        detail: {type: [string, 'null']}
        state: {$ref: '#/components/schemas/ProviderState'}
        duration_ms: {type: [integer, 'null']}
        breaker: {type: [string, 'null'], enum: [closed, open, half_open, null]}
        notice: {type: [string, 'null']}
        member_id: {$ref: '#/components/schemas/IdOrNull'}
    BankStatementHead:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        provider: {type: string}
        from: {$ref: '#/components/schemas/Time'}
        until: {$ref: '#/components/schemas/Time'}
        member_id: {$ref: '#/components/schemas/Id'}
        received_at: {$ref: '#/components/schemas/Time'}
    BankStatement:
      allOf: [{$ref: '#/components/schemas/BankStatementHead'}]
      properties:
        matched: {type: integer}
        missing_in_books: {type: integer}
        missing_in_statement: {type: integer}
        wrong_amount: {type: integer}
        repeated: {type: integer}
        stated: {$ref: '#/components/schemas/Money'}
        recorded: {$ref: '#/components/schemas/Money'}
    ComparedLine:
      type: object
      properties:
        result:
          type: string
          enum:
          - matched
          - missing_in_books
          - missing_in_statement
          - wrong_amount
          - repeated
        row: {type: [integer, 'null']}
        provider_reference: {type: [string, 'null']}
        stated: {$ref: '#/components/schemas/MoneyOrNull'}
        payment_id: {$ref: '#/components/schemas/IdOrNull'}
        recorded: {$ref: '#/components/schemas/MoneyOrNull'}
    StatementProblem:
      allOf:
      - {$ref: '#/components/schemas/Problem'}
      - {$ref: '#/components/schemas/StatementSheet'}
    NoticeReceived:
      type: object
      properties:
        received: {type: boolean, description: Always true.}
    SmsLanguage: {x-labels: sms_language, type: string, enum: [ar, en]}
    SmsOccasion:
      x-labels: sms_occasion
      type: string
      enum: [invoice, void, payment, reversal, reminder]
    SmsState:
      type: string
      enum:
      - queued
      - published
      - withheld
      - sent
      - delivered
      - failed
      - unknown
    SetSmsSettings:
      type: object
      additionalProperties: false
      properties:
        language: {$ref: '#/components/schemas/SmsLanguage'}
        quiet_from:
          type: string
          maxLength: 16
          description: >-
            In the station's zone. Send both ends; two empty ones remove the quiet hours.
          examples: ['22:00']
        quiet_until:
          type: string
          maxLength: 16
          description: >-
            In the station's zone. Send both ends; two empty ones remove the quiet hours.
          examples: ['22:00']
    SmsSettings:
      type: object
      properties:
        language: {$ref: '#/components/schemas/SmsLanguage'}
        quiet_from: {type: [string, 'null']}
        quiet_until: {type: [string, 'null']}
        quiet_now: {type: boolean}
    SmsTemplateAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        occasion: {$ref: '#/components/schemas/SmsOccasion'}
        language: {$ref: '#/components/schemas/SmsLanguage'}
        text: {type: [string, 'null']}
        preview: {type: [string, 'null']}
        encoding: {type: [string, 'null'], enum: [gsm7, ucs2, null]}
        segments: {type: [integer, 'null'], format: int64}
    SmsTemplate:
      type: object
      properties:
        occasion: {$ref: '#/components/schemas/SmsOccasion'}
        language: {$ref: '#/components/schemas/SmsLanguage'}
        text: {type: string}
        is_default: {type: boolean}
    SmsPreference:
      type: object
      properties:
        subscriber_id: {$ref: '#/components/schemas/Id'}
        opted_out: {type: boolean}
        language: {type: [string, 'null'], enum: [ar, en, null]}
        bad_number: {type: boolean}
    ReminderRun:
      allOf: [{$ref: '#/components/schemas/RemindersAnswer'}]
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        requested_at: {$ref: '#/components/schemas/Time'}
        debtors: {type: integer}
        states:
          type: object
          additionalProperties: {type: integer}
          description: Not in lists.
    SmsMessage:
      type: object
      properties:
        id: {type: string}
        number: {type: integer, format: int64}
        occasion: {$ref: '#/components/schemas/SmsOccasion'}
        source_id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/Id'}
        phone: {type: string}
        state: {$ref: '#/components/schemas/SmsState'}
        reason: {type: [string, 'null']}
        queued_at: {$ref: '#/components/schemas/Time'}
        changed_at: {$ref: '#/components/schemas/TimeOrNull'}
    AddWebhook:
      type: object
      additionalProperties: false
      required: [url, signing_secret]
      properties:
        url: {type: string, minLength: 1, maxLength: 2000, format: uri}
        signing_secret:
          type: string
          minLength: 1
          maxLength: 128
          writeOnly: true
          description: '`whsec_` and 24 to 64 random bytes in base64.'
        event_types:
          type: string
          minLength: 1
          maxLength: 1000
          description: >-
            Each is an EventType, and `*` stands for any text. Separated by spaces or commas. All
            of them by default.
          examples: [payment.* invoice.issued]
        name: {type: string, minLength: 1, maxLength: 200}
    EditWebhook:
      type: object
      additionalProperties: false
      properties:
        url: {type: string, minLength: 1, maxLength: 2000, format: uri}
        event_types:
          type: string
          minLength: 1
          maxLength: 1000
          description: >-
            Each is an EventType, and `*` stands for any text. Separated by spaces or commas. All
            of them by default.
          examples: [payment.* invoice.issued]
        name: {type: string, minLength: 1, maxLength: 200}
    RotateWebhookSecret:
      type: object
      additionalProperties: false
      required: [signing_secret]
      properties:
        signing_secret:
          type: string
          minLength: 1
          maxLength: 128
          writeOnly: true
          description: '`whsec_` and 24 to 64 random bytes in base64.'
        overlap_hours: {type: integer, minimum: 0, maximum: 720, default: 24}
    WebhookAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        url: {type: string, format: uri}
        event_types: {type: string}
        name: {type: [string, 'null']}
        previous_secret_until: {$ref: '#/components/schemas/TimeOrNull'}
    Webhook:
      allOf: [{$ref: '#/components/schemas/WebhookAnswer'}]
      properties:
        enabled: {type: boolean}
        disabled_by: {type: [string, 'null'], enum: [manager, gone, failing, null]}
        failing_since: {$ref: '#/components/schemas/TimeOrNull'}
        position:
          type: integer
          format: int64
          description: Every event up to this one has been tried.
        retries: {type: integer}
    WebhookAttempt:
      type: object
      properties:
        number: {type: integer, format: int64}
        type: {type: string}
        attempt: {type: integer}
        attempted_at: {$ref: '#/components/schemas/Time'}
        delivered: {type: boolean}
        status: {type: [integer, 'null']}
        error: {type: [string, 'null']}
        duration_ms: {type: integer}
        retry_at: {$ref: '#/components/schemas/TimeOrNull'}
    SmsTemplatePage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/SmsTemplate'}
        next_cursor: {type: [string, 'null'], description: Always null.}
    Sheet:
      type: string
      description: The file's bytes. At most 16 MiB and 100000 rows.
    SheetReport:
      type: object
      properties:
        rows: {type: integer}
        columns:
          type: object
          description: Each column's header.
          additionalProperties: {type: string}
        ignored_columns:
          type: array
          items: {type: string}
        error_count: {type: integer}
        errors:
          type: array
          maxItems: 1000
          items:
            type: object
            properties:
              row: {type: [integer, 'null']}
              column: {type: [string, 'null']}
              value: {type: [string, 'null']}
              code: {$ref: '#/components/schemas/ProblemCode'}
              detail: {type: string}
    ImportReport:
      allOf: [{$ref: '#/components/schemas/ImportProgress'}]
      required: [state, total, applied, refused]
    ImportProgress:
      allOf: [{$ref: '#/components/schemas/SheetReport'}]
      properties:
        state:
          type: string
          enum: [checked, rejected, running, imported, interrupted]
        total: {type: integer, description: Commands to send.}
        applied: {type: integer}
        refused: {type: integer}
        present:
          type: integer
          description: Commands left out because the books have them.
        totals:
          type: object
          properties:
            subscribers: {type: integer}
            meters: {type: integer}
            debt: {type: string}
            credit: {type: string}
            balance: {type: string}
            readings: {type: integer}
            consumption: {type: string}
    StatementSheet:
      allOf: [{$ref: '#/components/schemas/SheetReport'}]
      properties:
        credits: {type: integer}
        left_out:
          type: object
          propertyNames: {enum: [debits, fees, unsuccessful]}
          additionalProperties:
            type: object
            properties:
              count: {type: integer}
              amount: {type: string}
    ImportProblem:
      allOf:
      - {$ref: '#/components/schemas/Problem'}
      - {$ref: '#/components/schemas/ImportProgress'}
    PaymentAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/Id'}
        amount: {$ref: '#/components/schemas/Money'}
        method: {$ref: '#/components/schemas/Method'}
        balance: {$ref: '#/components/schemas/Money'}
        received_at: {$ref: '#/components/schemas/Time'}
    Target:
      type: object
      additionalProperties: false
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    VoidInvoice:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    EntryAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/Id'}
        amount: {$ref: '#/components/schemas/Money'}
        balance: {$ref: '#/components/schemas/Money'}
    CorrectInvoice:
      type: object
      additionalProperties: false
      required: [reading, reason]
      properties:
        reading:
          $ref: '#/components/schemas/DecimalInput'
          description: From 0 to below 1000000000000, to 3 decimals.
        reason: {type: string, minLength: 1, maxLength: 500}
        rollover: {type: boolean}
    Adjust:
      type: object
      additionalProperties: false
      required: [subscriber_id, kind, amount, reason]
      properties:
        subscriber_id: {$ref: '#/components/schemas/Id'}
        kind: {$ref: '#/components/schemas/AdjustmentKind'}
        amount:
          $ref: '#/components/schemas/MoneyInput'
          description: Above 0 and below 1000000000000, to the currency's decimals.
        reason: {type: string, minLength: 1, maxLength: 500}
        occurred_at: {$ref: '#/components/schemas/TimeInput'}
    Reverse:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
        occurred_at: {$ref: '#/components/schemas/TimeInput'}
    HandoverAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        member_id: {$ref: '#/components/schemas/Id'}
        amount: {$ref: '#/components/schemas/Money'}
        cash_held: {$ref: '#/components/schemas/Money'}
    PeriodAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        from: {$ref: '#/components/schemas/TimeOrNull'}
        until: {$ref: '#/components/schemas/Time'}
    AddMember:
      type: object
      additionalProperties: false
      required: [name, role]
      properties:
        name: {type: string, minLength: 1, maxLength: 200}
        role: {$ref: '#/components/schemas/Role'}
    MemberAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        name: {type: string}
        role: {$ref: '#/components/schemas/Role'}
    EditMember:
      type: object
      additionalProperties: false
      properties:
        name: {type: string, minLength: 1, maxLength: 200}
        role: {$ref: '#/components/schemas/Role'}
    RefundProviderPayment:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, minLength: 1, maxLength: 500}
    DecideProviderPayment:
      type: object
      additionalProperties: false
      required: [outcome, reason]
      properties:
        outcome: {type: string, enum: [succeeded, failed, refunded]}
        reason: {type: string, minLength: 1, maxLength: 500}
        provider_reference: {type: string, maxLength: 128}
        deciding: {type: string, enum: [charge, refund]}
    Reconcile:
      type: object
      additionalProperties: false
      required: [provider, from, until]
      properties:
        provider: {type: string, maxLength: 64}
        from: {$ref: '#/components/schemas/TimeInput'}
        until: {$ref: '#/components/schemas/TimeInput'}
        lines:
          type: array
          maxItems: 20000
          items: {$ref: '#/components/schemas/StatementLine'}
    StatementLine:
      type: object
      additionalProperties: false
      required: [row, provider_reference, amount]
      properties:
        row: {type: integer, minimum: 1, maximum: 999999999}
        provider_reference: {type: string, maxLength: 128}
        amount:
          $ref: '#/components/schemas/MoneyInput'
          description: Above 0 and below 1000000000000, to the currency's decimals.
    SmsSettingsAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        language: {$ref: '#/components/schemas/SmsLanguage'}
        quiet_from: {type: [string, 'null']}
        quiet_until: {type: [string, 'null']}
    SaveSmsTemplate:
      type: object
      additionalProperties: false
      required: [occasion, language, text]
      properties:
        occasion: {$ref: '#/components/schemas/SmsOccasion'}
        language: {$ref: '#/components/schemas/SmsLanguage'}
        text: {type: string, maxLength: 500}
    SmsPreferenceAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        subscriber_id: {$ref: '#/components/schemas/Id'}
        opted_out: {type: boolean}
        language: {type: [string, 'null'], enum: [ar, en, null]}
    SetSmsLanguage:
      type: object
      additionalProperties: false
      properties:
        language: {$ref: '#/components/schemas/SmsLanguage'}
    SendReminders:
      type: object
      additionalProperties: false
      properties:
        minimum_balance:
          $ref: '#/components/schemas/MoneyInput'
          description: From 0 to below 1000000000000, to the currency's decimals.
    RemindersAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        minimum_balance: {$ref: '#/components/schemas/Money'}
    ReplayWebhook:
      type: object
      additionalProperties: false
      required: [from_event]
      properties:
        from_event:
          type: integer
          minimum: 1
          maximum: 999999999999
          format: int64
        through_event:
          type: integer
          minimum: 1
          maximum: 999999999999
          format: int64
    ReplayAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        from_event: {type: integer, format: int64}
        through_event: {type: integer, format: int64}
    EndTariff:
      type: object
      additionalProperties: false
      properties:
        effective_until: {$ref: '#/components/schemas/TimeInput'}
    TariffDatesAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        effective_from: {$ref: '#/components/schemas/Time'}
        effective_until: {$ref: '#/components/schemas/Time'}
    Withdraw:
      type: object
      additionalProperties: false
      properties: {}
    WithdrawalAnswer:
      type: object
      properties:
        id: {$ref: '#/components/schemas/Id'}
        state: {type: string}
    SubscriberPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Subscriber'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    MemberPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Member'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    DevicePage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Device'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    EntryPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Entry'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    MeterPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Meter'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    TariffPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Tariff'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    InvoicePage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Invoice'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    AdjustmentPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Adjustment'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    PaymentPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Payment'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    HandoverPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Handover'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    ReviewItemPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ReviewItem'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    PeriodPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Period'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    ProviderAccountPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ProviderAccount'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    ProviderPaymentPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ProviderPayment'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    BankStatementHeadPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/BankStatementHead'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    ComparedLinePage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ComparedLine'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    SmsMessagePage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/SmsMessage'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    ReminderRunPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/ReminderRun'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    WebhookPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/Webhook'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
    WebhookAttemptPage:
      type: object
      required: [items, next_cursor]
      properties:
        items:
          type: array
          items: {$ref: '#/components/schemas/WebhookAttempt'}
        next_cursor: {type: [string, 'null'], description: Null on the last page.}
