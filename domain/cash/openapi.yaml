# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/handovers:
    get:
      operationId: handover.list
      tags: [Cash]
      summary: List handovers, newest first by date
      description: A collector gets only their own.
      parameters:
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
      x-answer: Handover
    post:
      tags: [Cash]
      summary: Record cash handed to the till
      x-refusals: [MEMBER_NOT_FOUND, HANDOVER_TO_SELF]
  /v1/handovers/{id}:
    get:
      operationId: handover.get
      tags: [Cash]
      summary: A handover
      description: A collector gets only their own.
      x-answer: Handover
  /v1/handovers/{id}/reverse:
    post:
      tags: [Cash]
      summary: Reverse a handover, once
      description: The cash goes back from the till to whoever gave it. The answer's `id` is the reversal's.
      x-refusals: [HANDOVER_NOT_FOUND, HANDOVER_ALREADY_REVERSED]
  /v1/reports/cash:
    get:
      operationId: report.cash
      tags: [Reports]
      summary: Cash held by each member, with refused cash beside it
      description: A collector gets only their own.
      parameters:
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: Cash
  /v1/reports/voucher-gaps:
    get:
      operationId: report.voucher_gaps
      tags: [Reports]
      summary: Gaps in each member's voucher numbers
      description: >-
        Refused and reversed vouchers count as seen. A gap is dated by the first voucher after
        it. A collector gets only their own.
      parameters:
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: VoucherGaps
components:
  schemas:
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
        items: {type: array, items: {$ref: '#/components/schemas/CashHolder'}}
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
        items: {type: array, items: {$ref: '#/components/schemas/VoucherGap'}}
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
      properties:
        member_id: {description: Who gave it. Another manager records it.}
