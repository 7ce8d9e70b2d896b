#!/bin/sh
# A CI step that fails if a description contradicts its spec page or has none. Keep review/ as the job's artifact.
# Usage: ci_gate.sh DESCRIPTIONS SPEC_PAGES
set -eu
mkdir -p review

status=0
claimsift verify "$1" --docs "$2" --fail-on refuted,unknown_subject --out review/run.jsonl || status=$?

# 1 is a failed gate and 3 a row with errors. Both leave reports, and that is when the page is needed.
case $status in
0 | 1 | 3) claimsift report review/run.jsonl --out review/index.html ;;
esac
exit $status
