#!/bin/sh
# Installs one tool through the machine's package manager, if it is missing, and says so first.
# Usage: scripts/install.sh postgres|java|maven|chromium|compose|venv
set -eu
tool=$1

has() { command -v "$1" >/dev/null; }

# Each tool: a check, then its packages for apt, dnf and Homebrew.
case $tool in
postgres)
    present() {
        .venv/bin/python -c \
            'from db.cluster.binaries import find_binaries; find_binaries()' 2>/dev/null
    }
    apt=postgresql dnf=postgresql-server brew=postgresql@18
    ;;
java)
    present() { java -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])'; }
    apt=default-jre-headless dnf=java-latest-openjdk-headless brew='--cask temurin'
    ;;
maven)
    present() { has mvn; }
    apt=maven dnf=maven brew=maven
    ;;
chromium)
    present() { has chromium || has chromium-browser; }
    apt=chromium dnf=chromium brew='--cask chromium'
    ;;
compose)
    present() { docker compose version >/dev/null 2>&1 || has docker-compose; }
    apt=docker-compose dnf=docker-compose brew=docker-compose
    ;;
venv)
    present() { "$PYTHON" -c 'import ensurepip' 2>/dev/null; }
    apt=$("$PYTHON" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])')
    dnf=python3 brew=python
    ;;
*)
    echo "error: no such tool: $tool" >&2
    exit 2
    ;;
esac
present && exit

sudo=
[ "$(id -u)" = 0 ] || sudo='sudo '
if has apt-get; then
    command="${sudo}apt-get update -qq; ${sudo}env DEBIAN_FRONTEND=noninteractive"
    command="$command apt-get install -qq -y --no-install-recommends $apt"
elif has dnf; then
    command="${sudo}dnf install -q -y $dnf"
elif has brew; then
    sudo='' command="brew install $brew"
else
    echo "error: $tool is missing, and so are apt, dnf and Homebrew. Install it by hand." >&2
    exit 1
fi

if [ -n "$sudo" ] && ! { has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; }; then
    echo "error: $tool is missing, and installing it needs root. Run: $command" >&2
    exit 1
fi
echo "$tool is missing. Installing it with: $command" >&2
sh -c "$command" >&2
if ! present; then
    echo "error: this machine's $tool package is too old. Install a newer one by hand." >&2
    exit 1
fi
