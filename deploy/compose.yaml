# With DISCORD_TOKEN in the checkout's .env:  docker compose -f deploy/compose.yaml up -d --build
name: warcouncil

services:
  bot:
    build: ..
    env_file: ../.env
    environment:
      # Whatever .env says, the database stays on the volume.
      DATABASE_URL: sqlite:///data/warcouncil.db
    volumes:
      - data:/data
    # Compose has no restart delay. The bot itself waits rather than spend the last of Discord's daily log-ins.
    restart: unless-stopped
    stop_grace_period: 30s
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    logging:
      driver: local

volumes:
  data:
