#!/usr/bin/env bash
# Install the last commit from a wheel and from a git URL, each with no extras into a clean
# environment, and use it from an empty folder.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

for source in wheel git; do
  mkdir $source
  "${PYTHON:-python3}" -m venv $source/env
  pip=("$source/env/bin/pip" --quiet --disable-pip-version-check)
  package="git+file://$repository"
  if [ $source = wheel ]; then
    git clone --quiet "$repository" clone
    "${pip[@]}" wheel --no-deps ./clone
    package=$(echo curious_agent-*.whl)
  fi
  "${pip[@]}" install --no-compile --constraint "$repository/constraints.txt" "$package"
  (
    cd $source
    env/bin/curious-agent --version
    env/bin/curious-agent train hook --steps 3200 --out run
    env/bin/curious-agent report run
    env/bin/curious-agent demo
    test -s run/report.html -a -s curious-agent-demo.gif
  )
  rm -rf $source
done
echo "Both installs work."
