# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/provider-accounts:
    get:
      operationId: provider_account.list
      tags: [Providers]
      summary: List the station's provider accounts, without their credentials
      x-answer: ProviderAccount
    post:
      tags: [Providers]
      summary: Set up or change the station's account with a provider
      description: A station has one account with each provider. An absent field is left as it
        is.
      x-refusals: [PROVIDER_ACCOUNT_INCOMPLETE, IDEMPOTENCY_KEY_TAKEN]
  /v1/provider-payments:
    get:
      operationId: provider_payment.list
      tags: [Providers]
      summary: List provider payments, newest first
      description: A collector gets only their own.
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/provider_state'}
      x-answer: ProviderPayment
    post:
      tags: [Providers]
      summary: Ask a provider to take a payment
      description: >-
        201 means recorded, not paid. Follow `status_path` while `action` is `query`, and never
        pay again meanwhile.
      x-refusals: [SUBSCRIBER_NOT_FOUND, PROVIDER_PAYMENT_UNRESOLVED, PROVIDER_NOT_SET_UP, PROVIDER_AMOUNT_UNSUPPORTED,
        PAYMENT_EXCEEDS_BALANCE]
  /v1/provider-payments/{id}:
    get:
      operationId: provider_payment.get
      tags: [Providers]
      summary: A provider payment, as of now
      description: A collector gets only their own.
      x-answer: ProviderPayment
  /v1/provider-payments/{id}/refund:
    post:
      tags: [Providers]
      summary: Ask the provider to return the whole payment
      description: >-
        The answer's `state` is the refund's. The ledger moves once the provider confirms it.
      x-refusals: [PROVIDER_PAYMENT_NOT_FOUND, PROVIDER_PAYMENT_NOT_TAKEN, PROVIDER_REFUND_UNRESOLVED,
        PAYMENT_ALREADY_REVERSED, PROVIDER_ACCOUNT_INCOMPLETE]
  /v1/provider-payments/{id}/decide:
    post:
      tags: [Providers]
      summary: Decide an unknown outcome
      description: >-
        It decides the refund if one is open, and otherwise the charge. `refunded` also records
        a refund that was made outside Sanad. The provider is still asked afterwards. With
        `deciding`, it is refused unless that charge or refund is still unknown.
      x-refusals: [PROVIDER_PAYMENT_NOT_FOUND, PROVIDER_OUTCOME_NOT_UNKNOWN, PROVIDER_REFUND_UNRESOLVED,
        PROVIDER_PAYMENT_NOT_TAKEN, PAYMENT_ALREADY_REVERSED]
  /v1/provider-notices/{id}:
    post:
      operationId: provider.notice
      tags: [Providers]
      summary: Take a Stripe event or a MoMo callback
      description: >-
        The path is an account's `notice_path`. It takes no token and no key, and is acknowledged
        only once Kafka has the notice.
      security: []
      parameters:
        - {name: Stripe-Signature, in: header, schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {type: object}}}
      responses:
        '200': {$ref: '#/components/responses/NoticeReceived'}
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
        content: {application/json: {schema: {type: object}}}
      responses:
        '200': {$ref: '#/components/responses/NoticeReceived'}
  /v1/statements:
    get:
      operationId: statement.list
      tags: [Statements]
      summary: List providers' and banks' statements, newest first
      x-answer: BankStatementHead
    post:
      tags: [Statements]
      summary: Reconcile a provider's or a bank's statement
      description: >-
        It settles the unknown charges that it names. The same statement under another key is
        kept once, and `status_path` names the first. As text/csv, `provider` is a parameter,
        `from` and `until` default to the days in the date column, and the answer also has the
        fields of StatementSheet. The columns are reference, amount, debit, fee, type, status
        and date.
      parameters:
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
        content:
          text/csv: {schema: {$ref: '#/components/schemas/Sheet'}}
      responses:
        default: {$ref: '#/components/responses/StatementProblem'}
  /v1/statements/{id}:
    get:
      operationId: statement.get
      tags: [Statements]
      summary: A statement against the books as they are now
      x-answer: BankStatement
  /v1/statements/{id}/lines:
    get:
      operationId: statement.lines
      tags: [Statements]
      summary: Its lines, then the transfers in its dates that it lacks
      parameters: [{$ref: '#/components/parameters/result'}]
      x-answer: ComparedLine
components:
  parameters:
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
        enum: [differences, matched, missing_in_books, missing_in_statement, wrong_amount, repeated]
  responses:
    NoticeReceived:
      description: Kafka has it.
      content: {application/json: {schema: {$ref: '#/components/schemas/NoticeReceived'}}}
    StatementProblem:
      description: For a statement sent as text/csv, it may have the sheet's report too.
      headers:
        Idempotent-Replayed: {$ref: '#/components/headers/Idempotent-Replayed'}
        Location: {$ref: '#/components/headers/Location'}
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/StatementProblem'}
  schemas:
    Provider: {x-labels: provider}
    ProviderState: {x-labels: provider_state}
    SaveProviderAccount:
      properties:
        provider: {$ref: '#/components/schemas/Provider'}
        secret_key: {description: Stripe needs it.}
        notice_secret:
          description: Stripe's signing secret. The one before it holds for three more days.
        environment: {description: MoMo needs it., examples: [sandbox, mtnghana]}
        api_user: {description: MoMo needs it.}
        api_key: {description: MoMo needs it.}
        subscription_key: {description: MoMo needs it. That of Collections.}
        refund_api_user: {description: 'MoMo''s, for Disbursements, if it differs.'}
        refund_api_key: {description: 'MoMo''s, for Disbursements, if it differs.'}
        refund_subscription_key: {description: MoMo needs it to refund. That of Disbursements.}
        availability: {description: '`enabled` in a new account.'}
        when_open: {description: '`queue` in a new account.'}
        concurrency: {description: '`8` in a new account.'}
        timeout_seconds: {description: '`20` in a new account.'}
        deadline_seconds: {description: '`120` in a new account.'}
        max_unknown_seconds: {description: '`86400` in a new account.'}
    RequestProviderPayment:
      properties:
        provider: {$ref: '#/components/schemas/Provider'}
        fallback_provider: {description: Used only if the first cannot have taken the money.}
        payment_method: {description: Stripe needs it.}
        customer: {description: 'Stripe''s, for a saved card.'}
        payer_phone: {description: 'MoMo needs it, with its country code.'}
        allow_credit: {default: false}
    ProviderAccountAnswer:
      properties:
        provider: {$ref: '#/components/schemas/Provider'}
    ProviderPaymentAnswer:
      properties:
        provider: {$ref: '#/components/schemas/Provider'}
        state: {$ref: '#/components/schemas/ProviderState'}
        action: {enum: [query, null]}
    ReconcileAnswer:
      allOf: [{$ref: '#/components/schemas/StatementSheet'}]
      properties:
        settled: {description: Charges that it settled.}
    ProviderAccount:
      allOf: [{$ref: '#/components/schemas/ProviderAccountAnswer'}]
      properties:
        environment: {type: [string, 'null']}
    ProviderPayment:
      allOf: [{$ref: '#/components/schemas/ProviderPaymentAnswer'}]
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        failure: {type: [string, 'null']}
        unknown: {oneOf: [{$ref: '#/components/schemas/UnknownOutcome'}, {type: 'null'}]}
        refund: {oneOf: [{$ref: '#/components/schemas/ProviderAttempt'}, {type: 'null'}]}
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
        unknown: {oneOf: [{$ref: '#/components/schemas/UnknownOutcome'}, {type: 'null'}]}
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
          enum: [held_back, shut_out, not_sent, no_answer, rejected, unsubmitted, pending, stalled,
            declined, succeeded, hint]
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
          enum: [matched, missing_in_books, missing_in_statement, wrong_amount, repeated]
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
