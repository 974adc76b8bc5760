# What is true of each program, however it is deployed.
#   role         sanad_ROLE in PostgreSQL, and its password's key in database.secret
#   connections  at most, to PostgreSQL; `writes` adds SANAD_WRITERS
#   consumes     its consumer groups and their topics, by the names of their KEDA triggers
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
  consumes:
    lag: {group: sanad-billing, topic: sanad.commands.billing}
payment:
  role: worker
  connections: 9
  writes: true
  seals: true
  consumes:
    lag: {group: sanad-payment, topic: sanad.commands.payment}
    notices: {group: sanad-webhook, topic: sanad.provider.notices}
  due: {providerCalls: SELECT due_provider_calls()}
sms:
  role: sms
  connections: 2
  consumes:
    lag: {group: sanad-sms, topic: sanad.notifications.sms.status}
  due: {events: SELECT due_events('sms')}
webhook:
  role: webhook
  connections: 3
  seals: true
  due: {events: SELECT due_events('events'), webhooks: SELECT due_webhooks()}
sms-gateway:
  role: sms_gateway
  connections: 4
  consumes:
    lag: {group: sanad-sms-gateway, topic: sanad.notifications.sms}
  listens: {name: reports, port: 8081, setting: SANAD_REPORT_LISTEN}
monitor:
  role: monitor
  connections: 1
