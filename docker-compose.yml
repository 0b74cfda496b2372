# Start with `make up`, which writes the passwords into .env first. See docs/compose.md.
name: trackside

x-logging: &logging
  driver: local

x-kafka: &kafka
  TRACKSIDE_KAFKA: kafka:19092

x-database: &database
  TRACKSIDE_DATABASE_URL: postgresql://trackside:${POSTGRES_PASSWORD:?run make .env}@postgres:5432/trackside
  TRACKSIDE_ANALYST_PASSWORD: ${TRACKSIDE_ANALYST_PASSWORD:?run make .env}

x-healthy: &healthy
  condition: service_healthy

x-desk: &desk
  TRACKSIDE_DASHBOARD_URL: ${TRACKSIDE_DASHBOARD_URL:-http://127.0.0.1:${DASHBOARD_PORT:-8470}}

x-command: &command
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: *logging
  volumes:
    - state:/var/lib/trackside
    - type: bind
      source: ./trackside.toml
      target: /app/trackside.toml
      read_only: true

x-daemon: &daemon
  <<: *command
  restart: unless-stopped
  healthcheck:
    test: [CMD, trackside, health]
    interval: 15s
    timeout: 10s
    start_period: 60s

x-replay: &replay
  <<: *command
  profiles: [sample]
  restart: on-failure:3
  environment: *kafka
  depends_on: { kafka: *healthy, consumer: *healthy }

services:
  kafka:
    image: apache/kafka:4.3.2
    restart: unless-stopped
    logging: *logging
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: [kafka:/var/lib/kafka/data]
    environment:
      CLUSTER_ID: dHJhY2tzaWRlLWthZmthMQ
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      # With one node there is no replica, so a write is safe only once it is on disk.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:19092"]
      interval: 20s
      timeout: 20s
      start_period: 60s

  postgres:
    image: postgres:18
    restart: unless-stopped
    logging: *logging
    shm_size: 512mb
    ports: ["127.0.0.1:${POSTGRES_PORT:-54330}:5432"]
    volumes: [postgres:/var/lib/postgresql]
    environment:
      POSTGRES_USER: trackside
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run make .env}
    command:
      - postgres
      - --jit=off
      - --shared_buffers=256MB
      - --work_mem=32MB
      - --temp_buffers=64MB
      - --max_wal_size=2GB
      - --random_page_cost=1.1
      # These keep post texts out of the log.
      - --log_min_messages=log
      - --log_error_verbosity=terse
      - --log_min_error_statement=panic
    healthcheck:
      # Over TCP, because the server that initialises the volume listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, trackside]
      interval: 5s
      timeout: 5s
      start_period: 60s

  consumer:
    <<: *daemon
    command: [consume]
    deploy: { replicas: 2 }
    environment:
      <<: [*kafka, *database]
    depends_on: { kafka: *healthy, postgres: *healthy }

  monitor:
    <<: *daemon
    command: [monitor]
    environment:
      <<: [*kafka, *database, *desk]
      TRACKSIDE_ALERT_URLS: ${TRACKSIDE_ALERT_URLS:-}
    depends_on: { postgres: *healthy }

  dashboard:
    <<: *daemon
    command: [serve]
    ports: ["127.0.0.1:${DASHBOARD_PORT:-8470}:8470"]
    environment:
      <<: [*database, *desk]
      TRACKSIDE_DASHBOARD_HOST: 0.0.0.0
      TRACKSIDE_DASHBOARD_TOKEN: ${TRACKSIDE_DASHBOARD_TOKEN:?run make .env}
    depends_on:
      postgres: *healthy
      # `up --wait` takes a container that ends for a failure, unless something waits for that.
      sample-railway: &sent { condition: service_completed_successfully, required: false }
      sample-services: *sent

  sample-railway:
    <<: *replay
    command: [replay, sample/railway.jsonl, --watch, railway]

  sample-services:
    <<: *replay
    command: [replay, sample/services.jsonl, --watch, services]

  bluesky:
    <<: *daemon
    profiles: [bluesky]
    command: listen bluesky ${BLUESKY_OPTIONS:-}
    environment: *kafka
    depends_on: { kafka: *healthy }

  x:
    <<: *daemon
    profiles: [x]
    command: listen x ${X_OPTIONS:-}
    environment:
      <<: *kafka
      TRACKSIDE_X_BEARER_TOKEN: ${TRACKSIDE_X_BEARER_TOKEN:-}
    depends_on: { kafka: *healthy }

  # For one command at a time: docker compose run --rm cli status
  cli:
    <<: *command
    profiles: [cli]
    command: [status]
    environment:
      <<: [*kafka, *database]
    depends_on: { kafka: *healthy, postgres: *healthy }

volumes:
  kafka:
  postgres:
  state:
