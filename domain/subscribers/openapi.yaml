# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/subscribers:
    get:
      operationId: subscriber.list
      tags: [Subscribers]
      summary: List or search subscribers, oldest first
      parameters:
        - {$ref: '#/components/parameters/q'}
        - {$ref: '#/components/parameters/archived'}
      x-answer: Subscriber
    post:
      tags: [Subscribers]
      summary: Add a subscriber
      description: Only a manager may give an opening balance.
      x-refusals: [ACCOUNT_NUMBER_DUPLICATE, FORBIDDEN]
  /v1/subscribers/{id}:
    get:
      operationId: subscriber.get
      tags: [Subscribers]
      summary: A subscriber, as of now
      x-answer: Subscriber
  /v1/subscribers/{id}/edit:
    post:
      tags: [Subscribers]
      summary: Edit a subscriber
      x-refusals: [SUBSCRIBER_NOT_FOUND, ACCOUNT_NUMBER_DUPLICATE]
  /v1/subscribers/{id}/archive:
    post:
      tags: [Subscribers]
      summary: Archive a subscriber
      description: They get no more meters or invoices, but keep their history and can pay.
      x-refusals: [SUBSCRIBER_NOT_FOUND]
  /v1/subscribers/{id}/restore:
    post:
      tags: [Subscribers]
      summary: Restore an archived subscriber
      x-refusals: [SUBSCRIBER_NOT_FOUND]
  /v1/subscribers/{id}/ledger:
    get:
      operationId: subscriber.ledger
      tags: [Subscribers]
      summary: A subscriber's entries in posting order, oldest first
      parameters:
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
      x-answer: Entry
  /v1/subscribers/{id}/statement:
    get:
      operationId: subscriber.statement
      tags: [Subscribers]
      summary: A subscriber's statement, by date
      description: A close's pair of entries cancels and is left out.
      parameters:
        - {$ref: '#/components/parameters/from'}
        - {$ref: '#/components/parameters/until'}
        - {$ref: '#/components/parameters/format'}
      x-answer: Statement
components:
  parameters:
    q:
      name: q
      in: query
      description: >-
        Words that must all be part of the name, phone and account number, or of one meter's serial.
        Case, hamza, ة and ه, ى and ي, vowel signs, tatweel, accents, the digits' script and `+()-`
        make no difference. Nothing is a wildcard. A whole phone number is found with or without
        its leading zeros and its country code. With ligatures spelled out, a name is searched
        as far as its 250th character, and a number or serial as far as its 80th. A compound name
        is found with or without its spaces: a word without digits may begin with a word of the
        name and continue into the next.
      schema: {type: string, minLength: 1, maxLength: 200, examples: [أحمد علي]}
    archived: {name: archived, in: query, schema: {type: boolean}}
  schemas:
    AddSubscriber:
      examples: [{name: أحمد علي, phone: '771234567', opening_balance: '5000'}]
      properties:
        account_number:
          description: Unique in the station, without regard to case, spaces or the digits' script.
        opening_balance: {description: Negative for credit.}
    EditSubscriber:
      description: An absent field is left as it is; an empty phone or account number is removed.
    SubscriberAnswer:
      properties:
        balance: {description: What the subscriber owes; negative for credit.}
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
        items: {type: array, items: {$ref: '#/components/schemas/Entry'}}
