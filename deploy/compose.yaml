# A team's server on one machine. See docs/deploying.md.
name: engram

x-engram: &engram
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  env_file: [{path: engram.env, required: false}]
  environment:
    ENGRAM_PUBLIC_URL: ${ENGRAM_PUBLIC_URL:?copy example.env to .env and fill it in}
    DATABASE_URL: postgresql://engram:${ENGRAM_DATABASE_PASSWORD:?set it in .env}@postgres/engram
    CELERY_BROKER_URL: redis://redis:6379/0
    ENGRAM_METRICS_TOKEN: ${ENGRAM_METRICS_TOKEN:-}
    # Docker's own networks. Only the proxy publishes a port, so nothing else can call from these.
    ENGRAM_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  volumes: [home:/data]

x-part: &part
  <<: *engram
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    prepare: {condition: service_completed_successfully}

x-web: &web
  <<: *part
  command: [run, web]
  healthcheck:
    test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8765/readyz')"]
    start_period: 60s

services:
  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 256mb
    # PostgreSQL's errors quote rows, and rows hold memories.
    command: >-
      postgres -c log_min_messages=log -c log_min_error_statement=panic -c log_error_verbosity=terse
      -c max_connections=150 -c shared_buffers=512MB -c work_mem=16MB -c random_page_cost=1.1
      -c jit=off -c max_parallel_workers_per_gather=0
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      ENGRAM_DATABASE_PASSWORD: ${ENGRAM_DATABASE_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql
      - ./database.sql:/docker-entrypoint-initdb.d/engram.sql:ro
    healthcheck:
      # Over TCP, since the server that runs database.sql listens on its socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 60

  redis:
    image: redis:8
    restart: unless-stopped
    # Pending work is in the database, so the broker need keep nothing.
    command: [redis-server, --save, ""]
    healthcheck: {test: [CMD, redis-cli, ping], interval: 2s, retries: 30}

  prepare:
    <<: *engram
    command: [run, prepare]
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  web1: *web
  web2: *web

  worker:
    <<: *part
    command: [run, worker]
    deploy: {replicas: 2}

  beat:
    <<: *part
    command: [run, beat]

  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      ENGRAM_PUBLIC_URL: ${ENGRAM_PUBLIC_URL}
      ENGRAM_WEB_ADDRESSES: web1:8765 web2:8765
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: [web1, web2]

volumes: {home: {}, postgres: {}, certificates: {}}
