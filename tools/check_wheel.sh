#!/usr/bin/env bash
# Install a built wheel, and then the repository's URL, away from the checkout, and read the sample
# with an empty home folder and, where the system allows it, no network.
set -euo pipefail

repository=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1" -m build --outdir "$work/dist" . > /dev/null
"$1" -m venv "$work/venv"
cp data/samples/cafe.jpg "$work"
cd "$work"
test "$(wc -c < dist/*.whl)" -lt 95000000

offline=()
if unshare --net true 2> /dev/null; then offline=(unshare --net); fi
reads() {
  env -u SCENETEXT_DATA HOME="$work/home" "${offline[@]}" venv/bin/scenetext read cafe.jpg "$@" |
    grep 'OPEN DAILY'
}

venv/bin/pip install --quiet --no-compile torch==2.13.0
venv/bin/pip install --quiet --no-compile dist/*.whl
reads
reads --detector swt
reads --detector east --recognizer rare
venv/bin/pip install --quiet --force-reinstall --no-deps "git+file://$repository"
reads
