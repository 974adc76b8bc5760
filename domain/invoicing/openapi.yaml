# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/tariffs:
    get:
      operationId: tariff.list
      tags: [Tariffs]
      summary: List tariffs, newest first
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/owner'}
      x-answer: Tariff
    post:
      tags: [Tariffs]
      summary: Save a tariff for the station or for one subscriber
      description: >-
        A reading is priced as of its arrival, by the subscriber's own tariff while within its
        dates, and otherwise by the station's.
      x-refusals: [SUBSCRIBER_NOT_FOUND, TARIFF_ALREADY_ENDED, TOO_MANY_TARIFFS]
  /v1/tariffs/{id}:
    get:
      operationId: tariff.get
      tags: [Tariffs]
      summary: A tariff
      x-answer: Tariff
  /v1/tariffs/{id}/end:
    post:
      tags: [Tariffs]
      summary: End a tariff, or cancel one that has not begun
      description: >-
        `effective_until` is by default now, and may be past. A tariff that has not begun by then
        ends at its own start, and so never applies. Invoices that it has priced stand.
      x-refusals: [TARIFF_NOT_FOUND, TARIFF_ENDS_SOONER]
  /v1/invoices:
    get:
      operationId: invoice.list
      tags: [Invoices]
      summary: List invoices, newest first by date
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/meter_id'}
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/number'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
      x-answer: Invoice
    post:
      tags: [Invoices]
      summary: Send a reading, which becomes an invoice
      x-refusals: [METER_NOT_FOUND, METER_REMOVED, SUBSCRIBER_ARCHIVED, READING_SUPERSEDED, READING_BELOW_PREVIOUS,
        READING_EXCEEDS_DIGITS, PRICE_MISSING, AMOUNT_OVERFLOW]
  /v1/invoices/{id}:
    get:
      operationId: invoice.get
      tags: [Invoices]
      summary: An invoice, as of now
      x-answer: Invoice
  /v1/invoices/{id}/void:
    post:
      tags: [Invoices]
      summary: Void an invoice
      description: >-
        Credits the invoice's own amount, keeps its payments, and gives the meter its previous
        reading back.
      x-refusals: [INVOICE_NOT_FOUND, INVOICE_ALREADY_VOID, INVOICE_NOT_LATEST, CONSUMPTION_WOULD_BE_LOST,
        ADJUSTMENT_WOULD_BECOME_CREDIT]
  /v1/invoices/{id}/correct:
    post:
      tags: [Invoices]
      summary: Correct a reading
      description: Voids the invoice and issues a new one with the original's tariff and date.
      x-refusals: [INVOICE_NOT_FOUND, INVOICE_ALREADY_VOID, INVOICE_NOT_LATEST, READING_BELOW_PREVIOUS,
        READING_EXCEEDS_DIGITS, READING_ABOVE_FINAL, CONSUMPTION_WOULD_BE_LOST, ADJUSTMENT_WOULD_BECOME_CREDIT]
  /v1/adjustments:
    get:
      operationId: adjustment.list
      tags: [Adjustments]
      summary: List adjustments, newest first by date
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/kind'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
      x-answer: Adjustment
    post:
      tags: [Adjustments]
      summary: Post a discount, a write-off or a fee
      x-refusals: [SUBSCRIBER_NOT_FOUND, ADJUSTMENT_EXCEEDS_BALANCE]
  /v1/adjustments/{id}:
    get:
      operationId: adjustment.get
      tags: [Adjustments]
      summary: An adjustment, as of now
      x-answer: Adjustment
  /v1/adjustments/{id}/reverse:
    post:
      tags: [Adjustments]
      summary: Reverse an adjustment
      x-refusals: [ADJUSTMENT_NOT_FOUND, ADJUSTMENT_ALREADY_REVERSED, ADJUSTMENT_WOULD_BECOME_CREDIT]
components:
  parameters:
    owner:
      name: owner
      in: query
      schema: {type: string, enum: [station, subscriber]}
    kind:
      name: kind
      in: query
      schema: {$ref: '#/components/schemas/AdjustmentKind'}
  schemas:
    AdjustmentKind: {x-labels: adjustment_kind}
    SaveTariff:
      description: Send `price_per_kwh` or `blocks`.
      examples: [{price_per_kwh: '300', fixed_fee: '1000'}]
      properties:
        blocks: {description: Applied to the billing cycle's running consumption.}
        fixed_fee:
          description: >-
            Once per meter per cycle. Without one, a station's tariff keeps the fee in force,
            and a subscriber's takes the station's. 0 ends the fee.
    Block:
      properties:
        up_to: {description: Absent on the last block alone.}
    IssueInvoice:
      examples:
        - {meter_id: 7b0e3c1a-52d4-4f0b-9a57-0c6f1d2e8a41, reading: '1250'}
      properties:
        previous_reading: {description: 'If it is not the server''s, another phone got there first.'}
        rollover: {description: The meter passed its last digit. Its `digits` must be known.}
        price_per_kwh:
          description: Counts only where no tariff applies and the station has never saved one.
    TariffAnswer:
      properties:
        blocks:
          type: [array, 'null']
          items: {$ref: '#/components/schemas/TariffBlock'}
    TariffBlock:
      type: object
      properties:
        up_to: {$ref: '#/components/schemas/DecimalOrNull'}
        price_per_kwh: {$ref: '#/components/schemas/Decimal'}
    InvoiceAnswer:
      properties:
        number: {description: Gapless within the station.}
        amount: {description: 'The sum of the lines, and all that enters the ledger.'}
        arrears: {description: The balance before.}
        total: {description: '`amount` plus `arrears`, and never below zero.'}
        remaining:
          description: The balance less the live invoices and fees after this one, never below
            zero.
        status: {enum: [unpaid, partly_paid, paid, void]}
        carried_into:
          description: The subscriber's newest live invoice, which alone takes payment.
    InvoiceLine:
      properties:
        kind: {enum: [energy, fixed_fee]}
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
