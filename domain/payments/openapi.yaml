# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/payments:
    get:
      operationId: payment.list
      tags: [Payments]
      summary: List payments, newest first by date
      description: A collector gets only their own.
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/method'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
      x-answer: Payment
    post:
      tags: [Payments]
      summary: Take a payment
      x-refusals: [SUBSCRIBER_NOT_FOUND, INVOICE_NOT_FOUND, PAYMENT_REFERENCE_DUPLICATE, INVOICE_VOID,
        INVOICE_CARRIED_FORWARD, PAYMENT_EXCEEDS_REMAINING, PAYMENT_EXCEEDS_BALANCE, REVIEW_ITEM_NOT_FOUND,
        REVIEW_NOT_A_PAYMENT, REVIEW_ALREADY_RESOLVED]
  /v1/payments/{id}:
    get:
      operationId: payment.get
      tags: [Payments]
      summary: A payment, as of now
      description: Any member may read it, as they may the ledger that names it.
      x-answer: Payment
  /v1/payments/{id}/reverse:
    post:
      tags: [Payments]
      summary: Reverse a payment
      x-refusals: [PAYMENT_NOT_FOUND, PAYMENT_ALREADY_REVERSED]
  /v1/reports/collections:
    get:
      operationId: report.collections
      tags: [Reports]
      summary: Collections by collector and method
      parameters:
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: Collections
components:
  parameters:
    method:
      name: method
      in: query
      schema: {$ref: '#/components/schemas/Method'}
  schemas:
    Method: {x-labels: payment_method}
    TakePayment:
      examples:
        - subscriber_id: 7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41
          amount: '10000'
          method: cash
      properties:
        invoice_id:
          description: Without it the payment goes to the account, capped by the balance.
        provider_reference: {description: Unique per provider among live payments.}
        allow_credit: {description: Lifts the caps; the excess is credit.}
        replaces: {description: The refused key of a voucher that is being entered again.}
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
        items: {type: array, items: {$ref: '#/components/schemas/Collection'}}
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
