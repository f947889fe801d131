#!/usr/bin/env bash
# Stands in for a fork's opt, which knows one more calling convention and one
# more attribute. It refuses IR from which the convention has been taken.
set -euo pipefail
if [[ $1 == --version ]]; then exec opt "$@"; fi
text=$(cat)
if [[ $text != *jitcc* ]]; then echo "error: the convention is gone" >&2 && exit 1; fi
restore() { sed 's/\bcc777\b/jitcc/; s/"jit_pure"/jit_pure/'; }
exec 4>&3
{
  sed 's/\bjitcc\b/cc777/; s/\bjit_pure\b/"jit_pure"/' <<<"$text" |
    opt "$@" 3>&1 2>&5 | restore >&4
} 5>&1 | restore >&2
