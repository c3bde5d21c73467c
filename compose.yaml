# Runs one gateway with its stores on a laptop. Build the image first, as in docs/kubernetes.md.
# Anyone can read the keys in this file, so the gateway's ports are published on loopback only, and
# the stores' ports are not published.
name: tallygate

services:
  gateway:
    image: tallygate:0.2.0
    pull_policy: never
    ports:
      - 127.0.0.1:8080:8080
      - 127.0.0.1:9090:9090
    environment:
      TALLYGATE_CONFIG: /etc/tallygate/tallygate.yaml
      TALLYGATE_POSTGRES_URL: postgresql://tallygate:laptop@postgres/tallygate
      TALLYGATE_REDIS_URL: redis://:laptop@redis
      TALLYGATE_SERVICE_KEYS: ${TALLYGATE_SERVICE_KEYS:-laptop-service-key}
      TALLYGATE_ADMIN_KEYS: ${TALLYGATE_ADMIN_KEYS:-laptop-admin-key}
    volumes:
      - ./conf/tallygate.yaml:/etc/tallygate/tallygate.yaml:ro
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 1g
    stop_grace_period: 30s
    # This also stops the gateway before the stores, so that it can store the writes it acknowledged.
    depends_on:
      postgres:
        condition: service_healthy
      redis:
        condition: service_started

  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: tallygate
      POSTGRES_PASSWORD: laptop
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tallygate]
      interval: 2s
      retries: 30

  redis:
    image: redis:7-alpine
    command: redis-server --save "" --maxmemory 256mb --maxmemory-policy volatile-lru --requirepass laptop

volumes:
  postgres:
