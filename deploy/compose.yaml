# A head and any number of workers on one machine.
#   export RAY_AUTH_TOKEN=$(openssl rand -hex 32)
#   docker compose -f deploy/compose.yaml up --build --detach --scale worker=4
#   plansmith job submit corpus.jsonl --out /runs/first --shared
name: plansmith

x-node: &node
  image: plansmith:0.1.0
  init: true
  restart: unless-stopped
  shm_size: 2gb
  environment:
    RAY_AUTH_MODE: token
    RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:?set RAY_AUTH_TOKEN to a long random string}

services:
  head:
    <<: *node
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    # The dashboard listens on the container's address, which is published on this machine's loopback alone.
    command: ray start --block --head --port=6379 --num-cpus=0 --dashboard-host=0.0.0.0
    ports:
      - 127.0.0.1:8265:8265
    volumes:
      - runs:/runs
    healthcheck:
      test: [CMD, ray, health-check, --address=127.0.0.1:6379]
      interval: 10s
      start_period: 30s

  worker:
    <<: *node
    # The image is the one that the head's service builds, not one from a registry.
    pull_policy: never
    command: ray start --block --address=head:6379 --num-cpus=1
    depends_on:
      head:
        condition: service_healthy
    deploy:
      replicas: 2

volumes:
  runs:
