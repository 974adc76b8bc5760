# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/periods:
    get:
      operationId: period.list
      tags: [Periods]
      summary: List closed periods, newest first
      x-answer: Period
  /v1/periods/close:
    post:
      tags: [Periods]
      summary: Close a period
      x-refusals: [PERIOD_ALREADY_CLOSED, PERIOD_IN_FUTURE, AMOUNT_OVERFLOW]
  /v1/periods/{id}:
    get:
      operationId: period.get
      tags: [Periods]
      summary: A closed period
      x-answer: Period
components:
  schemas:
    ClosePeriod:
      properties:
        until: {description: 'Exclusive, after the last close and not in the future.'}
    Period:
      allOf: [{$ref: '#/components/schemas/PeriodAnswer'}]
      properties:
        member_id: {$ref: '#/components/schemas/Id'}
        closed_at: {$ref: '#/components/schemas/Time'}
