# docs/deploying.md walks through these. Each `secret` names a Secret that you make, in the
# release's namespace: no value here is itself a secret.

image:
  repository: "" # where you pushed the image that deploy/docker/Dockerfile builds
  tag: "" # by default, the chart's appVersion
  pullPolicy: IfNotPresent
  pullSecrets: []

database:
  host: "" # in full, since KEDA connects from another namespace
  port: 5432
  name: sanad
  owner: sanad # only the `sanad` command connects as the owner
  secret: sanad-database # each role's password, under `owner`, `ingress`, `worker` and so on
  sslMode: verify-full
  ca: {secret: "", key: ca.crt} # without one, the public authorities are trusted
  connections: 0 # required: how many of max_connections Sanad may use

kafka:
  brokers: [] # HOST:PORT
  partitions: 6 # of each new topic, and the most pods that a consumer can use
  replicas: 3 # of each new topic: 3, or the number of brokers if that is less
  tls:
    enabled: true
    ca: {secret: "", key: ca.crt} # without one, the public authorities are trusted
    client: {secret: "", certificate: tls.crt, key: tls.key} # for mutual TLS
  sasl:
    secret: "" # `username` and `password`, for SASL/PLAIN
  properties: {} # more of librdkafka's

sealingKeys: {secret: sanad-keys, key: keys} # SANAD_SECRET_KEYS

api:
  tls: {enabled: true, secret: sanad-api-tls} # `tls.crt` and `tls.key`
  service: {type: ClusterIP, annotations: {}} # on port 443, or 80 without TLS

kannel:
  secret: sanad-kannel # `url` and `report-key`, for the SMS gateway

writers: 2 # SANAD_WRITERS
listenOn: 0.0.0.0 # "[::]" where pods have only IPv6
settings: {} # other SANAD_* settings, for every program

# With autoscaling, `replicas` is the least; 0 stops the service either way. Each also takes
# `settings` and an `imageTag` of its own.
services:
  ingress:
    enabled: true
    replicas: 2
    maxReplicas: 4
    resources: {requests: {cpu: 500m, memory: 256Mi}, limits: {memory: 1Gi}}
  billing:
    enabled: true
    replicas: 2
    maxReplicas: 3
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
  payment:
    enabled: true
    replicas: 2
    maxReplicas: 4
    resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 1Gi}}
  sms:
    enabled: true
    replicas: 1
    maxReplicas: 3
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 512Mi}}
  webhook:
    enabled: true
    replicas: 1
    maxReplicas: 3
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}
  sms-gateway:
    enabled: false
    replicas: 1
    maxReplicas: 1 # the rate of sending is shared, so more would send no faster
    resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 512Mi}}
  monitor:
    enabled: true
    replicas: 1
    resources: {requests: {cpu: 50m, memory: 64Mi}, limits: {memory: 256Mi}}

command: # the pods that run `sanad`: the migration's, and an operator's
  hours: 8 # that an operator's lasts
  resources: {requests: {cpu: 100m, memory: 64Mi}, limits: {memory: 1Gi}}

deployments:
  annotations: {} # such as for a controller that restarts them when a Secret changes

pods:
  annotations: {}
  nodeSelector: {}
  tolerations: []
  priorityClassName: ""

autoscaling: # needs KEDA
  enabled: false
  databaseSslMode: "" # for KEDA's own connections; by default, database.sslMode
  targets: # for each replica
    cpu: 80 # the ingress: percent of its request
    lag: 2000 # Kafka records
    providerCalls: 128
    events: 20000
    webhooks: 256 # endpoints

# Each is a list of NetworkPolicy peers.
networkPolicy:
  enabled: true
  clients: [] # who may call the API; if none is listed, anyone
  prometheus: [] # who may read the metrics; if none is listed, nobody
  kannel: [] # the SMS gateway's only peer
  database: [] # if none is listed, any address, on database.port
  kafka: [] # if none is listed, any address, on the ports of kafka.brokers
  moreEgress: [] # whole rules, for every pod: brokers on other ports, or webhooks in your own network

strimzi: # a KafkaTopic for each topic
  enabled: false
  cluster: ""
  namespace: "" # by default, the release's

monitoring:
  podMonitor: false # these two need the Prometheus Operator
  alerts: false
  dashboard: false # a ConfigMap for Grafana's sidecar
  labels: {} # by which your Prometheus selects its monitors and rules
