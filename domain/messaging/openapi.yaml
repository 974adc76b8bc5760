# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/sms:
    get:
      operationId: sms.list
      tags: [SMS]
      summary: List messages and their states, newest first
      parameters:
        - {$ref: '#/components/parameters/sms_state'}
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/source_id'}
      x-answer: SmsMessage
  /v1/sms/settings:
    get:
      operationId: sms.settings
      tags: [SMS]
      summary: Read the station's language and quiet hours
      x-answer: SmsSettings
    post:
      tags: [SMS]
      summary: Set the station's language and quiet hours
      description: An absent field is left as it is.
  /v1/sms/templates:
    get:
      operationId: sms.templates
      tags: [SMS]
      summary: List the ten templates in force
      x-answer: SmsTemplatePage
    post:
      tags: [SMS]
      summary: Save a template
      description: An empty text restores the default.
  /v1/sms/bad-numbers:
    get:
      operationId: sms.bad_numbers
      tags: [SMS]
      summary: List subscribers whose phone is not a mobile number
      x-answer: Subscriber
  /v1/sms/opt-outs:
    get:
      operationId: sms.opt_outs
      tags: [SMS]
      summary: List subscribers who have opted out
      x-answer: Subscriber
  /v1/sms/reminders:
    get:
      operationId: sms.reminder_runs
      tags: [SMS]
      summary: List reminder runs, newest first
      x-answer: ReminderRun
    post:
      tags: [SMS]
      summary: Text each debtor once
      description: Each debt is checked again as its message is published.
  /v1/sms/reminders/{id}:
    get:
      operationId: sms.reminder_run
      tags: [SMS]
      summary: Read a reminder run, with its messages counted by state
      x-answer: ReminderRun
  /v1/subscribers/{id}/sms:
    get:
      operationId: sms.preference
      tags: [SMS]
      summary: Read a subscriber's SMS preferences
      x-answer: SmsPreference
  /v1/subscribers/{id}/sms/opt-out:
    post:
      tags: [SMS]
      summary: Stop texting a subscriber
      x-refusals: [SUBSCRIBER_NOT_FOUND]
  /v1/subscribers/{id}/sms/opt-in:
    post:
      tags: [SMS]
      summary: Text a subscriber again
      x-refusals: [SUBSCRIBER_NOT_FOUND]
  /v1/subscribers/{id}/sms/language:
    post:
      tags: [SMS]
      summary: Set a subscriber's language
      description: Without one, they follow the station's.
      x-refusals: [SUBSCRIBER_NOT_FOUND]
  /v1/webhooks:
    get:
      operationId: webhook.list
      tags: [Webhooks]
      summary: List endpoints
      x-answer: Webhook
    post:
      tags: [Webhooks]
      summary: Add an endpoint
      description: It is sent the events that come after this one.
      x-refusals: [WEBHOOK_URL_NOT_ALLOWED, TOO_MANY_WEBHOOKS]
  /v1/webhooks/{id}:
    get:
      operationId: webhook.get
      tags: [Webhooks]
      summary: Read an endpoint and its health
      x-answer: Webhook
  /v1/webhooks/{id}/attempts:
    get:
      operationId: webhook.attempts
      tags: [Webhooks]
      summary: List an endpoint's attempts of the last 30 days, newest first
      parameters:
        - {$ref: '#/components/parameters/number'}
        - {$ref: '#/components/parameters/delivered'}
      x-answer: WebhookAttempt
  /v1/webhooks/{id}/edit:
    post:
      tags: [Webhooks]
      summary: Change an endpoint
      description: An absent field is left as it is.
      x-refusals: [WEBHOOK_NOT_FOUND, WEBHOOK_URL_NOT_ALLOWED]
  /v1/webhooks/{id}/rotate:
    post:
      tags: [Webhooks]
      summary: Replace an endpoint's secret
      description: During the overlap, each delivery is signed with both.
      x-refusals: [WEBHOOK_NOT_FOUND]
  /v1/webhooks/{id}/disable:
    post:
      tags: [Webhooks]
      summary: Stop deliveries to an endpoint
      x-refusals: [WEBHOOK_NOT_FOUND]
  /v1/webhooks/{id}/enable:
    post:
      tags: [Webhooks]
      summary: Resume deliveries where they stopped
      x-refusals: [WEBHOOK_NOT_FOUND]
  /v1/webhooks/{id}/remove:
    post:
      tags: [Webhooks]
      summary: Remove an endpoint, with its secrets and its log
      x-refusals: [WEBHOOK_NOT_FOUND]
  /v1/webhooks/{id}/replay:
    post:
      tags: [Webhooks]
      summary: Deliver past events again
      description: Those that match the endpoint's types, at most 100,000 numbers at a time.
      x-refusals: [WEBHOOK_NOT_FOUND, EVENT_NOT_FOUND]
components:
  parameters:
    sms_state:
      name: state
      in: query
      schema: {$ref: '#/components/schemas/SmsState'}
    source_id:
      name: source_id
      in: query
      schema: {$ref: '#/components/schemas/Id'}
    delivered: {name: delivered, in: query, schema: {type: boolean}}
  schemas:
    SmsLanguage: {x-labels: sms_language}
    SmsOccasion: {x-labels: sms_occasion}
    SmsState:
      type: string
      enum: [queued, published, withheld, sent, delivered, failed, unknown]
    SetSmsSettings:
      properties:
        quiet_from:
          description: In the station's zone. Send both ends; two empty ones remove the quiet
            hours.
          examples: ['22:00']
        quiet_until:
          description: In the station's zone. Send both ends; two empty ones remove the quiet
            hours.
          examples: ['22:00']
    SmsSettings:
      type: object
      properties:
        language: {$ref: '#/components/schemas/SmsLanguage'}
        quiet_from: {type: [string, 'null']}
        quiet_until: {type: [string, 'null']}
        quiet_now: {type: boolean}
    SmsTemplateAnswer:
      properties:
        encoding: {enum: [gsm7, ucs2, null]}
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
      properties:
        url: {format: uri}
        signing_secret: {description: '`whsec_` and 24 to 64 random bytes in base64.'}
        event_types:
          description: >-
            Each is an EventType, and `*` stands for any text. Separated by spaces or commas.
            All of them by default.
          examples: [payment.* invoice.issued]
    EditWebhook:
      properties:
        url: {format: uri}
        event_types:
          description: >-
            Each is an EventType, and `*` stands for any text. Separated by spaces or commas.
            All of them by default.
          examples: [payment.* invoice.issued]
    RotateWebhookSecret:
      properties:
        signing_secret: {description: '`whsec_` and 24 to 64 random bytes in base64.'}
        overlap_hours: {default: 24}
    WebhookAnswer:
      properties:
        url: {format: uri}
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
        items: {type: array, items: {$ref: '#/components/schemas/SmsTemplate'}}
        next_cursor: {type: [string, 'null'], description: Always null.}
