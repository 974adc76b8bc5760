# Sanad on one host, with its own PostgreSQL and Kafka. docs/deploying.md makes the .env it needs.
name: sanad

x-settings: &settings
  SANAD_KAFKA_BROKERS: kafka:9092
  SANAD_ADMIN_LISTEN: 0.0.0.0:9090 # for a Prometheus on this project's network
  PGHOST: postgres
  PGDATABASE: sanad

x-program: &program
  image: sanad
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *program
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    migrate: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:9090/readyz"]
    interval: 5s
    start_period: 60s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: sanad
      POSTGRES_PASSWORD: ${OWNER_PASSWORD:?}
    configs:
      - {source: roles, target: /docker-entrypoint-initdb.d/roles.sql}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck: # by TCP, which the server that runs the first-time scripts does not offer
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, sanad]
      interval: 5s
      start_period: 60s

  kafka:
    image: apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 60s

  migrate:
    <<: *program
    build: {context: ../.., dockerfile: deploy/docker/Dockerfile}
    command: [sanad, migrate]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad password=${OWNER_PASSWORD:?}
      SANAD_SECRET_KEYS: ${SECRET_KEYS:?} # for `sanad reseal`
    depends_on:
      postgres: {condition: service_healthy}
      kafka: {condition: service_healthy}

  ingress:
    <<: *service
    command: [sanad-ingress]
    ports: ["127.0.0.1:8080:8080"]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad_ingress password=${INGRESS_PASSWORD:?}
      SANAD_SECRET_KEYS: ${SECRET_KEYS:?}
      SANAD_LISTEN: 0.0.0.0:8080

  billing:
    <<: *service
    command: [sanad-billing]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad_worker password=${WORKER_PASSWORD:?}

  payment:
    <<: *service
    command: [sanad-payment]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad_worker password=${WORKER_PASSWORD:?}
      SANAD_SECRET_KEYS: ${SECRET_KEYS:?}

  sms:
    <<: *service
    command: [sanad-sms]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad_sms password=${SMS_PASSWORD:?}

  webhook:
    <<: *service
    command: [sanad-webhook]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad_webhook password=${WEBHOOK_PASSWORD:?}
      SANAD_SECRET_KEYS: ${SECRET_KEYS:?}

  monitor:
    <<: *service
    command: [sanad-monitor]
    environment:
      <<: *settings
      SANAD_DATABASE_URL: user=sanad_monitor password=${MONITOR_PASSWORD:?}

configs:
  roles: # `sanad migrate` keeps a role that it finds, and gives it its rights
    content: |
      CREATE ROLE sanad_ingress LOGIN PASSWORD '${INGRESS_PASSWORD:?}';
      CREATE ROLE sanad_worker LOGIN PASSWORD '${WORKER_PASSWORD:?}';
      CREATE ROLE sanad_sms LOGIN PASSWORD '${SMS_PASSWORD:?}';
      CREATE ROLE sanad_webhook LOGIN PASSWORD '${WEBHOOK_PASSWORD:?}';
      CREATE ROLE sanad_monitor LOGIN PASSWORD '${MONITOR_PASSWORD:?}';

volumes:
  postgres:
  kafka:
