#!/usr/bin/env bash
# Fails, naming them, if some folders include each other in a circle.
set -euo pipefail
cd "$(dirname "$0")/.."
grep -rE '^#include "' --include='*.[ch]pp' sim io parameters kubernetes models analysis cli |
  sed -E 's|/[^/]*:#include "| |; s|/[^/]*"$||; s#/(readers|commands)##g' | sort -u | tsort >/dev/null
