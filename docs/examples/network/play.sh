#!/usr/bin/env bash
# play.sh SERVER CLIENT [SEED]: runs the two programs against each other, and prints what each said and how it ended.
set -euo pipefail
server=${1:?usage: play.sh SERVER CLIENT [SEED]} client=${2:?usage: play.sh SERVER CLIENT [SEED]} seed=${3:-1}

scratch=$(mktemp -d)
clean_up() {
  local job
  for job in $(jobs -pr); do kill "$job" 2>/dev/null || true; done
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

mkfifo "$scratch/server"
"$server" "$seed" >"$scratch/server" 2>&1 &
server_id=$!
exec 3<"$scratch/server"

# The server's first line names its port, and comes once that is open.
read -r greeting <&3
echo "server: $greeting"
[[ $greeting == listening* ]]

# With the server's seed, both directions would lose the same ticks.
client_status=0 server_status=0
"$client" "${greeting##*:}" "$((10#$seed ^ 0x5555))" >"$scratch/client" 2>&1 &
wait $! || client_status=$?
sed 's/^/client: /' "$scratch/client"
sed 's/^/server: /' <&3
wait "$server_id" || server_status=$?

if ((client_status != 0 || server_status != 0)); then
  echo "the client ended with status $client_status and the server with $server_status"
  exit 1
fi
