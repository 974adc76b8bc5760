# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/imports/subscribers:
    post:
      operationId: import.subscribers
      tags: [Office]
      summary: Import subscribers, meters and opening balances from a sheet
      description: >-
        It takes no Idempotency-Key: each row's key comes from its identity, so the same file
        may be sent again by anyone. A file with errors imports nothing. `COLUMN_column=HEADER`
        names the column for account_number, name, phone, serial, last_reading, opening_balance,
        debit, credit, digits or multiplier.
      x-role: manager
      parameters:
        - {$ref: '#/components/parameters/dry_run'}
        - name: date
          in: query
          description: Of the opening balances.
          schema: {$ref: '#/components/schemas/TimeInput'}
        - {name: allow_lookalikes, in: query, schema: {type: boolean}}
        - {$ref: '#/components/parameters/encoding'}
        - {$ref: '#/components/parameters/decimal_mark'}
        - {$ref: '#/components/parameters/date_order'}
        - {$ref: '#/components/parameters/columns'}
      requestBody:
        required: true
        content:
          text/csv: {schema: {$ref: '#/components/schemas/Sheet'}}
      responses:
        '200': {$ref: '#/components/responses/ImportReport'}
        default: {$ref: '#/components/responses/ImportProblem'}
  /v1/imports/readings:
    post:
      operationId: import.readings
      tags: [Office]
      summary: Bill a round of readings from a sheet
      description: >-
        As for subscribers. The columns are serial, account_number, reading, previous_reading,
        date and rollover.
      x-role: manager
      parameters:
        - {$ref: '#/components/parameters/dry_run'}
        - name: date
          in: query
          description: Required unless each row has its own.
          schema: {$ref: '#/components/schemas/TimeInput'}
        - {$ref: '#/components/parameters/encoding'}
        - {$ref: '#/components/parameters/decimal_mark'}
        - {$ref: '#/components/parameters/date_order'}
        - {$ref: '#/components/parameters/columns'}
      requestBody:
        required: true
        content:
          text/csv: {schema: {$ref: '#/components/schemas/Sheet'}}
      responses:
        '200': {$ref: '#/components/responses/ImportReport'}
        default: {$ref: '#/components/responses/ImportProblem'}
components:
  parameters:
    dry_run: {name: dry_run, in: query, schema: {type: boolean}}
    encoding:
      name: encoding
      in: query
      schema: {type: string, examples: [windows-1256, utf-16]}
    decimal_mark:
      name: decimal_mark
      in: query
      schema: {type: string, enum: [point, comma]}
    date_order:
      name: date_order
      in: query
      schema: {type: string, enum: [dmy, mdy]}
    columns:
      name: columns
      in: query
      description: >-
        Such as `name_column=Customer`. A header of `-` says that the file has no such column.
      style: form
      explode: true
      schema:
        type: object
        propertyNames: {pattern: _column$}
        additionalProperties: {type: string}
  responses:
    ImportReport:
      description: >-
        With `Accept` `application/x-ndjson`, an import that has something to send gives a `running`
        line before each batch, and then its report or its problem. An interrupted import is a
        `retry` problem with the report's fields.
      content:
        application/json: {schema: {$ref: '#/components/schemas/ImportReport'}}
        application/x-ndjson: {schema: {$ref: '#/components/schemas/ImportReport'}}
    ImportProblem:
      description: SHEET_HAS_ERRORS and an interrupted import have the report's fields too.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json:
          schema: {$ref: '#/components/schemas/ImportProblem'}
  schemas:
    Sheet:
      type: string
      description: The file's bytes. At most 16 MiB and 100000 rows.
    SheetReport:
      type: object
      properties:
        rows: {type: integer}
        columns:
          type: object
          description: Each column's header.
          additionalProperties: {type: string}
        ignored_columns: {type: array, items: {type: string}}
        error_count: {type: integer}
        errors:
          type: array
          maxItems: 1000
          items:
            type: object
            properties:
              row: {type: [integer, 'null']}
              column: {type: [string, 'null']}
              value: {type: [string, 'null']}
              code: {$ref: '#/components/schemas/ProblemCode'}
              detail: {type: string}
    ImportReport:
      allOf: [{$ref: '#/components/schemas/ImportProgress'}]
      required: [state, total, applied, refused]
    ImportProgress:
      allOf: [{$ref: '#/components/schemas/SheetReport'}]
      properties:
        state:
          type: string
          enum: [checked, rejected, running, imported, interrupted]
        total: {type: integer, description: Commands to send.}
        applied: {type: integer}
        refused: {type: integer}
        present:
          type: integer
          description: Commands left out because the books have them.
        totals:
          type: object
          properties:
            subscribers: {type: integer}
            meters: {type: integer}
            debt: {type: string}
            credit: {type: string}
            balance: {type: string}
            readings: {type: integer}
            consumption: {type: string}
    StatementSheet:
      allOf: [{$ref: '#/components/schemas/SheetReport'}]
      properties:
        credits: {type: integer}
        left_out:
          type: object
          propertyNames: {enum: [debits, fees, unsuccessful]}
          additionalProperties:
            type: object
            properties:
              count: {type: integer}
              amount: {type: string}
    ImportProblem:
      allOf:
        - {$ref: '#/components/schemas/Problem'}
        - {$ref: '#/components/schemas/ImportProgress'}
