#!/usr/bin/env bash
# network_capture.sh TOOL SERVER CLIENT SCHEMA: captures the network example on loopback, and reads what ENet sent.
set -euo pipefail
readonly tool=$1 server=$2 client=$3 schema=$4 snapshots=660
support=$(cd "$(dirname "${BASH_SOURCE[0]}")/../support" && pwd)
work=$(mktemp -d)
clean_up() {
  local job
  for job in $(jobs -pr); do kill "$job" 2>/dev/null || true; done
  wait
  rm -rf "$work"
}
trap clean_up EXIT
trap 'echo "line $LINENO failed"; tail -n 20 ./*.txt' ERR
cd "$work"
if ! command -v tshark >/dev/null || ! dumpcap -i lo -L >/dev/null 2>&1; then
  echo "skipped: it needs tshark, and the right to capture on lo"
  exit 77
fi

mkfifo from_server
"$server" 1 >from_server &
exec 3<from_server
read -r greeting <&3
port=${greeting##*:}

# probe WORD: sends the server datagrams that ENet ignores, until the capture has one. Then it has all before them too.
probe() {
  for _ in {1..300}; do
    printf '\377\377%s' "$1" >"/dev/udp/127.0.0.1/$port"
    sleep 0.1
    if grep -qa "$1" game.pcapng; then return; fi
  done
  false
}
dumpcap -q -i lo -B 16 -f "udp port $port and host 127.0.0.1" -w - >game.pcapng 2>dumpcap.txt &
dumpcap_id=$!
probe first-probe
"$client" "$port" 2 >client.txt
cat <&3 >server.txt
probe last-probe
kill "$dumpcap_id"
wait "$dumpcap_id" || true

game=(--schema "$schema" --port "$port" --direction from)
"$tool" profile game.pcapng "${game[@]}" --enet >profile.txt
grep -q "^Snapshots of World: $snapshots packets" profile.txt
[[ $(grep -c 'Left out' profile.txt) == 0 ]]

# No --skip fits both the datagrams with a ping and those without.
for skip in 0 14; do
  if "$tool" profile game.pcapng "${game[@]}" --skip $skip >skip.txt 2>&1; then grep -q 'Left out' skip.txt; fi
  grep -q 'give --enet' skip.txt
done

"$tool" generate wireshark "${game[@]}" --enet --name game -o game.lua
bash "$support/tshark.sh" -X lua_script:game.lua -r game.pcapng -Y game.snapshot >shown.txt
[[ $(grep -c 'Snapshot of World' shown.txt) == "$snapshots" ]]
