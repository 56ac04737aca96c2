#!/bin/sh
# Tags a file that has a sentence on each line, in blocks, with GNU parallel.
#
#   parallel-tag.sh MODEL INPUT OUTPUT [OPTIONS FOR PARALLEL...]
#
# TAGLOOM is the command (default: tagloom), and FORMAT is tokens (the default) or jsonl.
set -eu
model=$1 input=$2 output=$3
shift 3

# The output takes its name only if every block succeeds. Halting "now" would lose the message of a block that
# fails while an earlier one is still running.
trap 'rm -f -- "$output.part"' EXIT
quoted_model=$(printf '%s\n' "$model" | parallel --shellquote)
parallel --pipepart --arg-file "$input" --block 64M --keep-order --halt soon,fail=1 "$@" \
  "${TAGLOOM:-tagloom} tag --model $quoted_model --format ${FORMAT:-tokens} --threads 1" >"$output.part"
mv -- "$output.part" "$output"
