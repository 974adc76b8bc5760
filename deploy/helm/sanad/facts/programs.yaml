# What is true of each program, however it is deployed.
#   role         sanad_ROLE in PostgreSQL, and its password's key in database.secret
#   connections  at most, to PostgreSQL; `writes` adds SANAD_WRITERS
#   topic        the one that it consumes, in a group named after the program
#   due          queries that count its other work, by their names in autoscaling.targets
#   seals        needs SANAD_SECRET_KEYS
#   listens      its port, besides the admin one, and the setting that opens it
ingress:
  role: ingress
  connections: 9
  seals: true
  listens: {name: api, port: 8080, setting: SANAD_LISTEN}
billing:
  role: worker
  connections: 6
  writes: true
  topic: sanad.commands.billing
payment:
  role: worker
  connections: 6
  writes: true
  seals: true
  topic: sanad.commands.payment
  due: {providerCalls: SELECT due_provider_calls()}
sms:
  role: sms
  connections: 2
  topic: sanad.notifications.sms.status
  due: {events: SELECT due_events('sms')}
webhook:
  role: webhook
  connections: 8
  writes: true
  seals: true
  topic: sanad.provider.notices
  due: {events: SELECT due_events('events'), webhooks: SELECT due_webhooks()}
sms-gateway:
  role: sms_gateway
  connections: 4
  topic: sanad.notifications.sms
  listens: {name: reports, port: 8081, setting: SANAD_REPORT_LISTEN}
monitor:
  role: monitor
  connections: 1
