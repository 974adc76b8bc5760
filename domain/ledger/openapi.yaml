# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/withdrawals:
    post:
      tags: [Operations]
      summary: Withdraw a command whose outcome is unknown
      description: >-
        Send it under that command's own `Idempotency-Key`. After a 201 the command can never be
        applied. 409 `IDEMPOTENCY_KEY_REUSED` means that it was too late, and the key has its outcome.
  /v1/reports/summary:
    get:
      operationId: report.summary
      tags: [Reports]
      summary: Billed, collected and outstanding
      parameters:
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: Summary
  /v1/reports/ageing:
    get:
      operationId: report.ageing
      tags: [Reports]
      summary: Debt by age, as of `until` or now
      description: >-
        The oldest debt is paid first. Age runs from a charge's true date, in the station's days,
        and a close does not reset it.
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: Ageing
  /v1/reports/debtors:
    get:
      operationId: report.debtors
      tags: [Reports]
      summary: Subscribers who owe, the largest balance first
      x-answer: Subscriber
  /v1/reports/trial-balance:
    get:
      operationId: report.trial_balance
      tags: [Reports]
      summary: Every account, with its turnover and balance
      description: A close's entries are no turnover and are left out.
      parameters:
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: TrialBalance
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
            text/csv: {schema: {type: string}}
            text/plain: {schema: {type: string}}
components:
  schemas:
    EntryKind:
      x-labels: entry_kind
      enum: [closing, opening] # the pair that a close adds to a ledger
    Account: {x-labels: account}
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
        cycle: {type: string, enum: [month, 15-days, 10-days]}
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
        opening: {$ref: '#/components/schemas/Money', description: Outstanding at `from`.}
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
        items: {type: array, items: {$ref: '#/components/schemas/AccountBalance'}}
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
