#!/usr/bin/env bash
# game.sh PROGRAMS CLIENTS [BROWSER...]: runs the server with its C++ and C# clients, until you stop it. PROGRAMS has the C++
# programs, and CLIENTS has client.dll and the folder of the page.
#
# A BROWSER command is given the page's address, and prints its last line. The game then ends after ten seconds, and each
# client must have the server's world.
set -euo pipefail
readonly programs=$1 clients=$2
shift 2
scratch=$(mktemp -d)
clean_up() {
  local job
  for job in $(jobs -pr); do kill "$job" 2>/dev/null || true; done
  wait
  rm -rf "$scratch"
}
trap clean_up EXIT

mkfifo "$scratch/server"
"$programs/network_server" 1 "$clients/page" $(($# > 0 ? 2 : 0)) >"$scratch/server" &
server_id=$!
exec 3<"$scratch/server"
read -r enet <&3
read -r web <&3
address=${web#open } web_port=${address##*:}

dotnet "$clients/client.dll" "${web_port%/}" >"$scratch/csharp" &
csharp_id=$!
if (($# == 0)); then
  echo "Open $address in a browser. Ctrl-C ends the game."
  "$programs/network_client" "${enet##*:}" 2
  exit
fi

# The server waits for both web players before it answers on ENet.
"$@" "$address" >"$scratch/page" &
page_id=$!
until [[ -s $scratch/page ]]; do
  kill -0 "$page_id"
  sleep 0.1
done
"$programs/network_client" "${enet##*:}" 2 >"$scratch/cpp"
for id in "$page_id" "$csharp_id" "$server_id"; do wait "$id"; done
cat <&3 >"$scratch/states"
tail -n +1 "$scratch"/{states,cpp,csharp,page}
diff <(grep '^state' "$scratch/states" | sort) <(grep -h '^state' "$scratch"/{cpp,csharp,page} | sort)
[[ $(grep -c '^state of player [123]: [1-9][0-9][0-9]* creatures' "$scratch/states") == 3 ]]
echo "all three clients have the server's world"
