# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/review:
    get:
      operationId: review.list
      tags: [Review]
      summary: List refused operations, oldest first
      parameters:
        - {$ref: '#/components/parameters/status'}
        - {$ref: '#/components/parameters/member_id'}
      x-answer: ReviewItem
  /v1/review/{id}:
    get:
      operationId: review.get
      tags: [Review]
      summary: A refused operation, by its key
      x-answer: ReviewItem
  /v1/review/{id}/resolve:
    post:
      tags: [Review]
      summary: Post or dismiss a refused operation
      description: >-
        Posting puts any excess on the account as credit, and the cash on the original collector.
        The original key's outcome stays the refusal.
      x-refusals: [REVIEW_ITEM_NOT_FOUND, REVIEW_ALREADY_RESOLVED, REVIEW_NOT_A_PAYMENT, REVIEW_ENTERED_AGAIN,
        SUBSCRIBER_NOT_FOUND, PAYMENT_REFERENCE_DUPLICATE]
components:
  parameters:
    status:
      name: status
      in: query
      schema: {type: string, enum: [open, resolved, all], default: open}
  schemas:
    Resolve:
      properties:
        subscriber_id: {description: Posts to this account instead of the voucher's.}
        provider_reference: {description: Posts under this reference instead of the voucher's.}
    ResolutionAnswer:
      properties:
        resolution: {enum: [posted, dismissed]}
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
