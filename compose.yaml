# Rollcall with PostgreSQL. See docs/start/install.md.
name: rollcall

services:
  rollcall:
    build: .
    init: true
    restart: unless-stopped
    # Rollcall may take 28 s to finish its writes.
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:3000:3000
    env_file:
      - path: .env
        required: false
    environment:
      ROLLCALL_HOST: 0.0.0.0
      PORT: 3000
      DATABASE_URL: postgres://rollcall@postgres:5432/rollcall
      # Apart from the address, so that no character of it needs encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random string}
    volumes:
      # Holds the encryption key, unless .env sets ROLLCALL_ENCRYPTION_KEY.
      - data:/data
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:' + process.env.PORT + '/api/ready').then((reply) => process.exit(reply.ok ? 0 : 1))",
        ]
      interval: 15s
      timeout: 10s
      start_period: 60s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: rollcall
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env to a long random string}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that first sets up the database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=rollcall]
      interval: 5s
      retries: 12

volumes:
  data:
  postgres:
