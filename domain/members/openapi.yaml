# What this folder adds to proto/openapi.yaml, beyond what is derived. See docs/openapi.md.
paths:
  /v1/me:
    get:
      operationId: me.get
      tags: [Members]
      summary: The token's member, device and station
      x-answer: Me
  /v1/members:
    get:
      operationId: member.list
      tags: [Members]
      summary: List members, oldest first
      parameters: [{$ref: '#/components/parameters/role'}]
      x-answer: Member
    post:
      tags: [Members]
      summary: Add a member
      x-refusals: [TOO_MANY_MEMBERS]
  /v1/members/{id}:
    get:
      operationId: member.get
      tags: [Members]
      summary: A member
      x-answer: Member
  /v1/members/{id}/edit:
    post:
      tags: [Members]
      summary: Change a member's name or role
      x-refusals: [MEMBER_NOT_FOUND, OWN_ROLE]
  /v1/devices:
    get:
      operationId: device.list
      tags: [Members]
      summary: List devices, oldest first
      description: A collector gets only their own.
      parameters:
        - {$ref: '#/components/parameters/member_id'}
        - {$ref: '#/components/parameters/state'}
      x-answer: Device
    post:
      tags: [Members]
      summary: Enrol a device
      description: It is pending until a manager approves it. A collector may enrol only their
        own.
      x-refusals: [MEMBER_NOT_FOUND, TOKEN_IN_USE, FORBIDDEN, TOO_MANY_DEVICES]
  /v1/devices/{id}:
    get:
      operationId: device.get
      tags: [Members]
      summary: A device
      description: A collector gets only their own.
      x-answer: Device
  /v1/devices/{id}/approve:
    post:
      tags: [Members]
      summary: Approve a device
      x-refusals: [DEVICE_NOT_FOUND, DEVICE_ALREADY_REVOKED]
  /v1/devices/{id}/revoke:
    post:
      tags: [Members]
      summary: Revoke a device for good
      description: Holds on every ingress within 5 seconds. A collector may revoke only their
        own. The last approved device of the station's managers cannot be revoked.
      x-refusals: [DEVICE_NOT_FOUND, FORBIDDEN, LAST_MANAGER_DEVICE]
components:
  parameters:
    role: {name: role, in: query, schema: {$ref: '#/components/schemas/Role'}}
    state:
      name: state
      in: query
      schema: {$ref: '#/components/schemas/DeviceState'}
  schemas:
    Role: {x-labels: member_role}
    DeviceState: {x-labels: device_state}
    EnrolDevice:
      description: The client makes the token. Send it or its hash; only the hash is kept.
      properties:
        member_id: {description: 'The sender, if absent.'}
    DeviceAnswer:
      properties:
        state: {$ref: '#/components/schemas/DeviceState'}
    Member:
      allOf: [{$ref: '#/components/schemas/MemberAnswer'}]
      properties:
        cash_held: {$ref: '#/components/schemas/Money'}
    Device:
      allOf: [{$ref: '#/components/schemas/DeviceAnswer'}]
      properties:
        revoked_at: {$ref: '#/components/schemas/TimeOrNull'}
    Me:
      type: object
      properties:
        member: {$ref: '#/components/schemas/Member'}
        device: {$ref: '#/components/schemas/Device'}
        station: {$ref: '#/components/schemas/Station'}
