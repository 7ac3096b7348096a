#!/bin/sh
# Records the games in data/recordings again. `minelab` must be on the PATH.
set -e
cd "$(dirname "$0")"

record() {
    name=$1
    shift
    minelab play "$@" --strategy safest --record "recordings/$name.jsonl" --overwrite >/dev/null
}

record beginner-won beginner --seed 1 --first-click opening
record expert-won expert --seed 3 --first-click opening
record expert-lost expert --seed 8 --first-click opening
record large-walled 50x50/450 --seed 1 --first-click opening
record endless-31 endless --seed 1 --density 0.31 --max-score 3000
record endless-22 endless --seed 1 --density 0.22 --max-score 2000
