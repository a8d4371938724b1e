# The team server on one machine. Run ./dev package first; docs/operations.md has the rest.
name: codelore

services:
  codelore:
    image: codelore:1.0.0
    build:
      context: ../dist/bundle
      dockerfile: ../../deploy/Dockerfile
    environment:
      CODELORE_ALLOWED_GIT_HOSTS: ${CODELORE_ALLOWED_GIT_HOSTS:-github.com,gitlab.com}
      CODELORE_PUBLIC_URL: ${CODELORE_PUBLIC_URL:-http://localhost:7420}
    # Plain HTTP and gRPC, so for this machine only. Add TLS before you publish them further.
    ports:
      - 127.0.0.1:7420:7420
      - 127.0.0.1:7421:7421
    volumes:
      - data:/var/lib/codelore
      - backups:/backups
    tmpfs:
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped
    stop_grace_period: 30s
    healthcheck:
      # The image has no HTTP client.
      test:
        - CMD
        - bash
        - -c
        - >-
          exec 3<>/dev/tcp/127.0.0.1/7423 &&
          printf 'GET /readyz HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n' >&3 &&
          head -n 1 <&3 | grep -q ' 200 '
      interval: 10s
      timeout: 5s
      start_period: 1m

volumes:
  data:
  backups:
