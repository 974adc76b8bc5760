# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/meters:
    get:
      operationId: meter.list
      tags: [Meters]
      summary: List meters, oldest first
      parameters:
        - {$ref: '#/components/parameters/subscriber_id'}
        - {$ref: '#/components/parameters/in_service'}
      x-answer: Meter
    post:
      tags: [Meters]
      summary: Add a meter
      x-refusals: [SUBSCRIBER_NOT_FOUND, SUBSCRIBER_ARCHIVED, METER_SERIAL_DUPLICATE, READING_EXCEEDS_DIGITS,
        TOO_MANY_METERS, TOO_MANY_RETIRED_METERS]
  /v1/meters/{id}:
    get:
      operationId: meter.get
      tags: [Meters]
      summary: A meter, as of now
      x-answer: Meter
  /v1/meters/{id}/replace:
    post:
      tags: [Meters]
      summary: Replace a meter
      description: >-
        Answers with the new meter. What the old one had counted is billed on the new one's next
        invoice.
      x-refusals: [METER_NOT_FOUND, METER_REMOVED, METER_SERIAL_DUPLICATE, READING_BELOW_PREVIOUS,
        READING_EXCEEDS_DIGITS, TOO_MANY_RETIRED_METERS]
  /v1/meters/{id}/remove:
    post:
      tags: [Meters]
      summary: Take a meter out of service
      x-refusals: [METER_NOT_FOUND, METER_REMOVED, METER_HAS_UNBILLED]
components:
  parameters:
    meter_id:
      name: meter_id
      in: query
      schema: {$ref: '#/components/schemas/Id'}
    in_service: {name: in_service, in: query, schema: {type: boolean}}
  schemas:
    AddMeter:
      properties:
        digits: {description: Whole digits on the meter's dial.}
    ReplaceMeter:
      description: >-
        `final_reading` and `rollover` are the old meter's; the rest is the new one's, which keeps
        the old multiplier unless one is sent.
      properties:
        digits: {description: Whole digits on the meter's dial.}
    MeterAnswer:
      properties:
        reading: {description: As last billed.}
        unbilled_consumption: {description: Left by the meters that this one replaced.}
    Meter:
      allOf: [{$ref: '#/components/schemas/MeterAnswer'}]
      properties:
        initial_reading: {$ref: '#/components/schemas/Decimal'}
        final_reading: {$ref: '#/components/schemas/DecimalOrNull'}
        replaced_by: {$ref: '#/components/schemas/IdOrNull'}
        last_invoice_id: {$ref: '#/components/schemas/IdOrNull'}
