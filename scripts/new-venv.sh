#!/bin/sh
# Makes .venv with $PYTHON or, failing that, the first Python 3.11 or later on the PATH.
set -eu
for PYTHON in "${PYTHON:-python3}" python3.13 python3.12 python3.11; do
    if "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        PYTHON=$PYTHON scripts/install.sh venv
        exec "$PYTHON" -m venv .venv
    fi
done
echo "error: Trackside needs Python 3.11 or later. Install it, or set PYTHON to its path." >&2
exit 1
