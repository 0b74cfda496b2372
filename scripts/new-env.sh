#!/bin/sh
# Writes .env for docker compose, with new passwords that only this user can read.
set -eu
secret() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }
umask 077
set -C
cat >.env <<END
# PostgreSQL takes its password once, when its volume is made: keep this file with the volume.
POSTGRES_PASSWORD=$(secret)
TRACKSIDE_ANALYST_PASSWORD=$(secret)
TRACKSIDE_DASHBOARD_TOKEN=$(secret)

# Any of sample, bluesky and x, with commas between them. See docs/compose.md.
COMPOSE_PROFILES=sample
TRACKSIDE_X_BEARER_TOKEN=
TRACKSIDE_ALERT_URLS=
END
echo "Wrote .env, with new passwords." >&2
