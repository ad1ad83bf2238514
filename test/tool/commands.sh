#!/usr/bin/env bash
# commands.sh TOOL NAME: runs the function test_NAME against the built tool, in a copy of test/data/tool.
# Those files are pinned: what an earlier version stored must keep opening, so they are never written again.
set -euo pipefail
readonly tool=$1 escape=$'\033'
support=$(cd "$(dirname "${BASH_SOURCE[0]}")/../support" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$(dirname "${BASH_SOURCE[0]}")"/../data/tool/* "$work"
cd "$work"
unset NO_COLOR
export TERM=xterm

# From the lowest bit: the flags 1, 0, 0; then 7 in 16 bits, 100 in 7, and the float 0x40200000.
readonly shot_hex=3900200300800001
readonly shot='{"player": 7, "health": 100, "critical": true, "aim": null, "amount": 2.5, "note": null}'

fail() {
  echo "line ${BASH_LINENO[*]}: $*" >&2
  tail -n 40 out err >&2
  exit 1
}

# run STATUS ARGUMENT...: leaves the tool's output in `out` and `err`.
run() {
  local status=0
  "$tool" "${@:2}" >out 2>err || status=$?
  [[ $status == "$1" ]] || fail "exit status $status, not $1"
}

has() { grep -qE -- "$2" "$1" || fail "$1 lacks: $2"; }
lacks() { ! grep -qE -- "$2" "$1" || fail "$1 has: $2"; }

prints() {
  run 0 "${@:2}"
  [[ $(<out) == "$1" && ! -s err ]] || fail "expected: $1"
}

refuses() {
  run 1 "${@:2}"
  has err "^bitflect: $1"
  [[ ! -s out ]] || fail "a refusal has output"
}

on_terminal() {
  script --version 2>/dev/null | grep util-linux >/dev/null || exit 77
  SHELL=$BASH script --quiet --command "$(printf '%q ' "$tool" "$@")" /dev/null >out </dev/null
}

test_decode_and_encode_agree_with_the_wire_format() {
  prints "$shot" decode --schema shot.json --hex $shot_hex
  prints $shot_hex encode --schema shot.json --hex <<<"$shot"
  prints $shot_hex encode --schema shot.json --hex <<<'{"amount": 2.5, "critical": true, "health": 100, "player": 7}'
  refuses '--hex: shot.amount: the input ends.*at bit 26' decode --schema shot.json --hex 39002003
}

test_a_trained_model_shows_in_the_profile() {
  run 0 train shots.rec shots.rec -o shots.model
  has err '^training 100%'
  has err '^trained on 198 deltas'
  run 0 profile described_shots.rec --model shots.model --back 2 --html page.html
  has out '^As 98 deltas, against the snapshot 2 back'
  has out '^shot.aim.y +[0-9.]+ +[0-9.]+$'
  has page.html 'bits under the model'
  awk '$1 == "shot" && NF == 3 { found = $3 < $2 } END { exit !found }' out || fail "the model saves nothing"
  run 0 profile described_shots.rec --deltas
  has out 'bits in a plain delta$'
  run 0 profile shots.rec --deltas
  has out '^Plain deltas are left out: the schema does not describe deltas'
  refuses 'shot.json: .*not a model file' profile shots.rec --model shot.json
  head -c 100 shots.model >cut.model
  refuses 'cut.model: .*damaged or cut short' profile shots.rec --model cut.model
  refuses 'shots.rec: ' train shots.rec -o shots.rec
}

# as_record FILE: the file behind its size, as a recording holds it.
as_record() {
  local size
  size=$(wc -c <"$1")
  printf '%b' "$(printf '\\x%02x' $((size % 256)) $((size / 256)) 0 0)"
  cat "$1"
}

# recording SCHEMA <PACKETS: each line of hex is a packet.
recording() {
  local line
  head -c 14 shots.rec
  as_record "$1"
  while read -r line; do
    fold -w 2 <<<"$line" | xargs printf '\\x%s' >escaped
    printf '%b' "$(<escaped)" >packet
    as_record packet
  done
}

# Three units in 30 ticks. Their speeds are on no grid.
record_units() {
  local tick id units at speed
  for tick in {1..30}; do
    units=()
    for id in 1 2 3; do
      at="{\"0\": $tick, \"1\": $id}" speed="{\"0\": 1.$((tick * tick * 7919 * id)), \"1\": 0}"
      units+=("[$id, {\"at\": $at, \"speed\": $speed, \"health\": 9, \"buffs\": []}]")
    done
    (IFS=, && echo "{\"time\": $((tick * 50)), \"units\": [${units[*]}]}") | "$tool" encode -s units.json --hex
  done | recording units.json >units.rec
}

mean_bytes() { sed -nE '1s/.* packets of ([0-9]+)\..*/\1/p' out; }

test_a_recorded_world_is_profiled_as_a_sender_would_send_it() {
  record_units
  run 0 profile units.rec --html page.html
  has out '^What a sender would send of World: 30 packets'
  has out '^Measured .* baselines 1 packet back, using no model'
  has out '^World \(header\) +[0-9]+%'
  has out '^World.units.health +[<0-9]+% +[0-9.]+ +100% +9 +9$'
  has out '^- .units.speed. is from 0 to 1.*quantize\(0, 2, 0.001\). saves .*measured on 30 packets'
  lacks out 'a message'
  has page.html 'Measured for a client'
  has page.html '<code>quantize\(0, 2, 0.001\)</code>'
  run 0 profile units.rec --link send_once --back 4
  has out '^Measured .* under send_once, with baselines 4 packets back'
  has out '^As 26 deltas'
  run 0 profile units.rec --link reliable
  has out '^Measured .* on a reliable link'
}

test_as_says_how_a_recorded_type_travels() {
  record_units
  run 0 profile units.rec --as messages
  has out '^World in native: 30 packets'
  run 0 profile shots.rec --as snapshots
  has out '^What a sender would send of shot: 100 packets'
  run 0 train units.rec --as messages -o units.model
  has err '^trained on 29 deltas'
  refuses '--link: it is only for a recorded world' profile units.rec --as messages --link reliable
  refuses '--as: ' profile units.rec --as world
  recording set.json </dev/null >set.rec
  refuses 'set.rec: it holds the packets of a message set' profile set.rec --as snapshots
}

test_a_world_is_trained_as_a_sender_would_send_it() {
  record_units
  run 0 profile units.rec
  local untrained
  untrained=$(mean_bytes)
  run 0 train units.rec units.rec -o units.model
  has err '^trained on what a sender would send in 60 ticks'
  run 0 profile units.rec --model units.model
  has out '^Measured .*, using the given model'
  (($(mean_bytes) < untrained)) || fail "the model saves nothing"
  refuses 'shots.rec: its schema is not that of the first' train units.rec shots.rec -o other.model
}

test_a_recording_may_hold_a_senders_packets() {
  recording units.json <units_version_1.hex >demo.rec
  run 0 profile demo.rec
  has out '^Snapshots of World: 24 packets of 81.5 bytes'
}

test_files_stand_in_for_arguments_and_streams() {
  echo "$shot" >message
  printf '\x39\x00\x20\x03\x00\x80\x00\x01' >expected
  prints '' encode -s shot.json message -o packet
  cmp packet expected
  run 0 encode -s shot.json message
  cmp out expected
  prints "$shot" decode -s shot.json packet
  prints "$shot" decode -s shot.json <packet
  prints '' encode -s shot.json message --hex -o hex
  prints '' decode -s shot.json --hex-file hex -o again
  cmp again message
  refuses 'hex: .*--hex-file' decode -s shot.json hex
}

test_extreme_numbers_are_kept() {
  local message='{"u": 18446744073709551615, "i": -9223372036854775808, "d": -0.0, "f": "NaN"}'
  local hex=ffffffffffffffff000000000000008000000000000000800000c07f
  prints "$message" decode -s wide.json --hex $hex
  prints $hex encode -s wide.json --hex <<<"$message"
  prints $hex encode -s wide.json --hex <<<"${message/-0.0/-0}"
}

test_wide_integers_can_be_printed_as_strings() {
  local list='{"format": "bitflect-schema", "version": 1, "name": "ids", "dialect": "native", "value": {"type": "ids"},
    "types": {"ids": {"kind": "struct", "extensible": true, "members": [
      {"name": "small", "presence": "always", "value": {"kind": "integer", "bits": 32}},
      {"name": "wide", "presence": "always", "value": {"kind": "varint", "bits": 64, "signed": true}},
      {"name": "later", "presence": "always", "value": {"kind": "integer", "bits": 64}, "default": 5}]}}}'
  local quoted='{"small": 7, "wide": "-9007199254740993", "later": "18446744073709551615"}'
  echo "$list" >ids.json
  prints '' encode -s ids.json -o packet <<<"$quoted"
  prints "$quoted" decode -s ids.json packet --int64-as-strings
  prints '{"small": 7, "wide": -9007199254740993, "later": 18446744073709551615}' decode -s ids.json packet
  prints '{"small": 7, "wide": "1", "later": "5"}' decode -s ids.json --hex 280700000002 --int64-as-strings
}

test_an_integer_is_never_rounded() {
  local number
  for number in 18446744073709551616 -9223372036854775809 9007199254740993.0 1.5 7.0000000000000001 \
    6.9999999999999999 70000000000000001e-16 1e-400; do
    refuses 'standard input: wide.i: a whole number' encode -s wide.json <<<"{\"u\": 0, \"i\": $number, \"d\": 0, \"f\": 0}"
  done
  for number in 7.0 7.000000000000000000 0.7e1 700e-2; do
    prints 0807 encode -s save_1.json --hex <<<"{\"level\": $number}"
  done
  run 0 encode -s wide.json <<<'{"u": 0e-9, "i": -0.0, "d": 7.0000000000000001, "f": 1e-400}'
}

test_hex_is_taken_as_pasted() {
  local hex
  for hex in '39 00 20 03 00 80 00 01' '{0x39, 0x0, 0X20,0x3, 0x00, 0x80, 0x0, 0x1,}' $'39002003\r\n00800001\r\n' \
    $'390020030\n0800001' 0x3900200300800001 0x390x000x200x030x000x800x000x01 39-00-20-03-00-80-00-01 \
    39:00:20:03:00:80:00:01 '"\x39\x00\x20\x03\x00\x80\x00\x01"' $'\xef\xbb\xbf39002003\xc2\xa000800001'; do
    prints "$shot" decode -s shot.json --hex "$hex"
  done
  for hex in '0x8, 0xA' '08 0a' 080A; do prints '{"level": 10}' decode -s save_1.json --hex "$hex"; done
  prints '[]' decode -s set.json --hex ''
  prints '' encode -s set.json --hex <<<'[]'
}

test_doubtful_hex_is_refused_with_its_place() {
  refuses '--hex: line 1, column 1: .*odd number' decode -s save_1.json --hex '8 a'
  refuses '--hex: line 1, column 4: no hex digit' decode -s save_1.json --hex '08 0x'
  refuses '--hex: .*--hex-dump' decode -s save_1.json --hex '00000000: 080a'
  refuses '--hex: line 1, column 5: "-"' decode -s save_1.json --hex '08, -10'
  printf '08\n 0g' >hex
  refuses 'hex: line 2, column 3: "g" is not a hex digit' decode -s save_1.json --hex-file hex
}

test_text_may_have_a_mark_and_crlf() {
  local encoding
  for encoding in UTF-8 UTF-16LE UTF-16BE; do
    save() { { printf '\xef\xbb\xbf' && sed $'s/$/\r/'; } | iconv -f UTF-8 -t "$encoding" >"$1"; }
    save schema <shot.json
    save message <<<'{"player": 7, "health": 100, "amount": 0, "note": "é😀"}'
    run 0 encode -s schema message --hex
    save hex <out
    run 0 decode -s schema --hex-file hex
    has out '"note": "é😀"'
  done
  printf '\xff\xfe[\x00\x00\xdc]\x00' >message
  refuses 'message: line 1, column 2: half of a UTF-16 pair' encode -s set.json message
}

test_a_bad_file_is_named_with_the_place_and_the_cause() {
  refuses 'none: it cannot be opened' layout -s none
  refuses '\.: it is a folder' layout -s .
  refuses 'shots.rec: line 1, column 1: this is not text' layout -s shots.rec
  printf '{\n  "level": 1,\n}' >message
  refuses "message: line 3, column 1: bad JSON: unexpected '}'" encode -s save_1.json message
  printf '{"level": 1,\n"level": 2}' >message
  refuses 'message: line 2, column 7: the key "level" is there twice' encode -s save_1.json message
  refuses 'standard input: line 1, column 7: .*"NaN".*quotes' encode -s wide.json <<<'{"d": NaN}'
  printf '{"level": 1}\0more' >message
  refuses 'message: line 1, column 13: this is not text' encode -s save_1.json message
  printf '%100000s' '' | tr ' ' '[' >message
  refuses 'message: line 1, column [0-9]+: the nesting is deeper' encode -s save_1.json message
  echo '{"level": 256}' >message
  refuses 'message: save.level: 256 is outside' encode -s save_1.json message
  refuses 'message: bad schema: it is not a bitflect schema' layout -s message
  sed 's/"bits": 8/"bits": 65/' save_1.json >schema
  refuses 'schema: bad schema: types.save.members\[0\].value.bits: ' layout -s schema
}

test_output_is_whole_or_untouched() {
  echo before >kept
  refuses 'standard input' encode -s shot.json -o kept <<<'{"player": 7}'
  refuses 'none/new: it cannot be written' layout -s shot.json -o none/new
  # The page is larger than this limit on the size of a file.
  (trap '' XFSZ && ulimit -f 1 && refuses 'kept: it cannot be written' profile shots.rec --html kept)
  [[ $(<kept) == before && $(echo kept*) == kept ]] || fail "the output was touched"
  ln -s kept link
  prints '' decode -s shot.json --hex $shot_hex -o link
  [[ -L link && $(<kept) == "$shot" ]] || fail "the link was not followed"
}

test_an_opaque_codec_is_refused_by_name() {
  refuses 'login.json: login.ticket holds token: .*opaque' decode -s login.json --hex 00
  refuses 'login.json: login.ticket holds token: .*opaque' explain -s login.json --hex 00
  refuses 'login.json: login.ticket holds token: .*opaque' encode -s login.json <<<'{}'
  run 0 layout -s login.json
  has out 'login.ticket .*opaque token'
  prints identical diff login.json login.json
}

test_layout_lists_the_members() {
  run 0 layout -s shot.json
  has out '^shot.health +always +range\(0, 100\) +7 +7$'
  has out '^shot.aim +1 .* 0 +96$'
}

test_explain_goes_as_far_as_it_can() {
  run 0 explain -s shot.json --hex $shot_hex
  has out '^ *26 +32 +shot.amount +2.5$'
  run 1 explain -s shot.json --hex 39002003
  has out '^ *19 +7 +shot.health +100$'
  has out '^ *26 +\^ error +shot.amount: the input ends'
  has err '^bitflect: --hex: shot.amount'
}

test_colour_is_for_a_terminal() {
  run 0 layout -s shot.json
  lacks out "$escape"
  NO_COLOR=1 run 0 layout -s shot.json --colour
  has out "$escape"
  run 0 explain -s shot.json --hex $shot_hex --color
  has out "$escape"
  on_terminal layout -s shot.json
  has out "$escape"
  on_terminal layout -s shot.json -o table
  lacks table "$escape"
  NO_COLOR=1 on_terminal layout -s shot.json
  has out shot.health
  lacks out "$escape"
}

test_text_from_files_cannot_steer_a_terminal() {
  sed 's/"player"/"\\u001b[2J"/' shot.json >schema
  run 0 encode -s schema -o packet <<<'{"\u001b[2J": 1, "health": 1, "amount": 0, "note": "\u001b[2J"}'
  local command
  for command in 'layout -s schema' 'decode -s schema packet' 'explain -s schema packet' 'diff shot.json schema' \
    'encode -s shot.json schema' "layout -s ${escape}c" "layout -s schema ${escape}c"; do
    # shellcheck disable=SC2086
    "$tool" $command >out 2>&1 || true
    [[ -s out ]] || fail "$command printed nothing"
    lacks out "$escape"
  done
}

test_profile_reads_the_pinned_recording() {
  # 100 packets: `amount` is 0 in 92, and 25 have `aim`.
  run 0 profile shots.rec --html page
  has out '^shot in native: 100 packets'
  has out '^shot.aim .* 3.0 +25%'
  has out '.amount. is 0 in 92% of messages'
  has page '</html>'
  has page 'shot.amount'
  [[ ! -s err ]] || fail "a small file shows progress"
  mv out first
  prints "$(<first)" profile - <shots.rec
}

test_profile_shows_progress_and_counts_bad_packets() {
  for _ in 1 2 3; do printf '\x00\x00\x10\x00' && head -c 1048576 /dev/zero; done >>shots.rec
  run 0 profile shots.rec
  has err '^shots.rec: read 33%$'
  has err '^shots.rec: read 100%$'
  has out 'Left out: 3 bad packets. The first is packet 101'
}

test_a_bad_recording_is_refused_with_its_place() {
  refuses 'shot.json: byte 0: this is not a recording' profile shot.json
  LC_ALL=C tr -d '\r' <shots.rec >bad
  refuses 'bad: byte 9: the line ends were changed' profile bad
  { head -c 13 shots.rec && printf '\x03' && tail -c +15 shots.rec; } >bad
  refuses 'bad: byte 13: version 3 is not known' profile bad
  head -c 100 shots.rec >bad
  refuses 'bad: byte 14: the file ends inside its schema' profile bad
  { cat shots.rec && printf '\xff\xff\xff\xffabc'; } >bad
  refuses "bad: byte $(($(wc -c <shots.rec))): the file ends inside packet 101" profile bad --html page
  [[ ! -e page ]] || fail "a page was written"
  run 0 profile bad --partial
  has out ': 100 packets'
}

test_an_appended_recording_is_read_or_refused() {
  cat shots.rec shots.rec >both
  run 0 profile both
  has out ': 200 packets'
  local cut
  for cut in 1 5 9 11; do
    { head -c -$cut shots.rec && cat shots.rec; } >both
    refuses 'both: byte [0-9]+: another recording starts inside packet 100' profile both
    run 0 profile both --partial
    has out ': 199 packets'
    lacks out 'Left out'
  done
  { cat shots.rec && LC_ALL=C sed 's/"player"/"person"/' shots.rec; } >both
  refuses "both: byte $(($(wc -c <shots.rec))): a second recording" profile both --partial
}

test_no_output_replaces_an_input() {
  cp shots.rec before
  ln -s shots.rec soft
  ln shots.rec hard
  local name
  for name in shots.rec ./shots.rec soft hard; do
    refuses "$name: it is also an input" profile shots.rec --html $name
    refuses "$name: it is also an input" profile - -o $name <shots.rec
  done
  cmp shots.rec before
  refuses 'shot.json: it is also an input' layout -s shot.json -o shot.json
  refuses 'save_2.json: it is also an input' diff save_1.json save_2.json -o save_2.json
  refuses 'page: both outputs' profile shots.rec --html ./page -o page
}

test_an_empty_path_is_not_standard_input() {
  refuses '--hex-file: the path is empty' decode -s shot.json --hex-file '' <<<$shot_hex
  refuses '--hex-dump: the path is empty' explain -s shot.json --hex-dump '' </dev/null
  refuses '--html: the path is empty' profile shots.rec --html ''
  refuses 'standard input: only one' decode -s - <set.json
  refuses 'standard input: it cannot be read' decode -s set.json <.
}

test_a_write_that_fails_is_an_error() {
  [[ -c /dev/full ]] || exit 77
  local command
  for command in --help --version 'layout -s shot.json' 'profile shots.rec'; do
    # shellcheck disable=SC2086
    ! "$tool" $command >/dev/full 2>err || fail "$command succeeded"
    has err 'standard output: it cannot be written'
  done
}

test_dumps_of_real_programs_are_read() {
  local note dumper
  for note in ab 'cafe babe 12 3456 |ab| >cd<' 0000000000000000000000000000000; do
    run 0 encode -s shot.json -o packet <<<"{\"player\": 7, \"health\": 1, \"amount\": 0, \"note\": \"$note\"}"
    run 0 decode -s shot.json packet -o expected
    for dumper in xxd 'xxd -g1 -c8 -u' 'xxd -g3 -c7' 'xxd -g0' 'xxd -g4' 'xxd -c1' 'hexdump -C' 'od -tx1' \
      'od -Ax -tx1' 'od -Ad -tx1' 'od -Ax -tx1z'; do
      $dumper packet >dump 2>/dev/null || continue
      prints "$(<expected)" decode -s shot.json --hex-dump dump
      refuses 'dump: .*--hex-dump' decode -s shot.json --hex-file dump
    done
    for dumper in hexdump 'od -x' 'xxd -e'; do
      $dumper packet >dump 2>/dev/null || continue
      refuses "dump: .*$dumper" decode -s shot.json --hex-dump dump
    done
  done
}

test_the_headers_of_a_captured_packet_can_be_skipped() {
  printf '%s\n' '00:00:01.000000 IP 127.0.0.1.1000 > 127.0.0.1.2000: UDP, length 8' \
    $'\t0x0000:  4500 0024 0001 0000 4011 0000 7f00 0001  E..$....@.......' \
    $'\t0x0010:  7f00 0001 03e8 07d0 0010 0000 3900 2003  ............9...' \
    $'\t0x0020:  0080 0001                                ....' >dump
  refuses 'dump: .*--skip 28' decode -s shot.json --hex-dump dump
  prints "$shot" decode -s shot.json --hex-dump dump --skip 28
  refuses 'dump: it has only 36 bytes' decode -s shot.json --hex-dump dump --skip 37
}

# capture FILE TEXT2PCAP_OPTION... <PACKETS: each line of hex is a packet.
capture() {
  command -v text2pcap >/dev/null || exit 77
  sed 's/../ &/g; s/^/000000/' | text2pcap -q "${@:2}" - "$1" >/dev/null 2>&1
}

# Frames 1 to 3 go to port 7777, 4 comes from it over IPv6, and 5 is on other ports. Each has a header of one byte.
game_capture() {
  printf '%s\n' ff$shot_hex ff3900 ff$shot_hex | capture to.pcapng -u 5000,7777
  capture from.pcapng -u 7777,5000 -6 ::1,::2 <<<ff$shot_hex
  capture other.pcapng -u 53,5353 <<<00
  mergecap -a -w game.pcapng to.pcapng from.pcapng other.pcapng
}

test_a_capture_is_decoded_by_port_direction_and_frame() {
  game_capture
  local game=(--schema shot.json --skip 1)
  run 0 decode game.pcapng "${game[@]}" --port 7777
  [[ $(<out) == "$(printf "{\"frame\": %s, \"value\": $shot}\n" 1 3 4)" ]] || fail "other packets"
  has err 'Left out: 1 bad packet. The first is frame 2: shot.player: the input ends'
  prints "{\"frame\": 4, \"value\": $shot}" decode game.pcapng "${game[@]}" --port 7777 --direction FROM
  prints "$shot" decode game.pcapng "${game[@]}" --frame 3
  editcap -F nsecpcap game.pcapng game.pcap
  prints "$shot" decode "${game[@]}" --frame 4 < <(cat game.pcap)
  run 0 explain game.pcap "${game[@]}" --port 7777 --direction to
  has out '^frame 3: shot in native, 8 bytes'
  run 1 explain game.pcap "${game[@]}" --frame 2
  has out '\^ error'
  refuses 'game.pcap: frame 5: it goes from port 53 to 5353' decode game.pcap "${game[@]}" --frame 5 --port 7777
  refuses 'game.pcap: it has only 5 frames' decode game.pcap "${game[@]}" --frame 6
  echo kept >old
  refuses 'game.pcap: it has UDP on several ports' decode game.pcap "${game[@]}" -o old
  [[ $(cat old*) == kept ]] || fail "the output was changed"
}

test_a_capture_is_profiled_over_time() {
  game_capture
  run 0 profile game.pcapng --schema shot.json --port 7777 --skip 1 --html page.html
  has out '^shot in native: 3 packets of 8.0 bytes'
  has out '^Left out: 1 bad packet. The first is frame 2: '
  has out '^Over .* on average'
  has page.html 'Bandwidth over time'
  run 0 profile to.pcapng --schema shot.json --skip 1
  refuses 'game.pcapng: no packet is on port 9; the busiest UDP ports are 5000 \(4 packets\), 7777 \(4 packets\), 53 ' \
    profile game.pcapng --schema shot.json --port 9
  refuses 'game.pcapng: a capture holds no schema' profile game.pcapng
  refuses 'shots.rec: it is not a pcap or pcapng file' profile shots.rec --schema shot.json --port 7777
}

test_a_capture_gives_what_it_has_and_counts_the_rest() {
  printf '%s\n' $shot_hex ${shot_hex}00000000000000000000000000 $shot_hex $shot_hex | capture whole.pcap -F pcap -u 5000,7777
  editcap -F pcap -s 60 whole.pcap snapped.pcap
  head -c -5 snapped.pcap >cut.pcap
  run 0 profile cut.pcap --schema shot.json --port 7777
  has out '^shot in native: 2 packets'
  has out '^Left out: 1 packet cut short, frame 4, inside which the file ends.$'
  capture fragment.pcap -l 101 <<<4500002400012000401100000a0000010a00000213881e610018ffff$shot_hex
  refuses 'fragment.pcap: it has no packets. Left out: 1 packet in fragments' profile fragment.pcap -s shot.json --port 7777
  capture radio.pcap -l 105 <<<00
  refuses 'radio.pcap: its frames have link type 105' profile radio.pcap -s shot.json
}

test_a_capture_of_version_1_snapshots_is_profiled() {
  capture plain.pcapng -u 7777,5000 <units_version_1.hex
  run 0 profile plain.pcapng --schema units.json
  has out '^Snapshots of World: 24 packets of 81.5 bytes'
  has out '^World.units.at +23% +18.9'
  lacks out 'Left out'
  capture trained.pcapng -u 7777,5000 <units_version_1_trained.hex
  run 0 profile trained.pcapng --schema units.json --model units_version_1.model
  has out '^Snapshots of World: 24 packets of 45.6 bytes'
  refuses "trained.pcapng: it has no good packet.*sender's --model" profile trained.pcapng --schema units.json
  refuses 'plain.pcapng: it has no good packet' profile plain.pcapng --schema units.json --as messages
  capture shot.pcapng -u 7777,5000 <<<$shot_hex
  refuses 'shot.pcapng: it has no snapshot' profile shot.pcapng --schema shot.json --as snapshots
}

test_the_dissector_recognises_version_1_snapshots() {
  command -v tshark >/dev/null || exit 77
  cat units_version_1.hex units_version_1_trained.hex | capture both.pcapng -u 7777,5000
  local game=(generate wireshark --schema units.json --name game --port 7777)
  prints '' "${game[@]}" -o plain.lua
  prints '' "${game[@]}" --model units_version_1.model -o trained.lua
  frames_by() { bash "$support/tshark.sh" -X "lua_script:$1" -r both.pcapng -Y 'game.snapshot == "version 1"' -T fields -e frame.number; }
  [[ $(frames_by plain.lua 2>err) == "$(seq 1 24)" ]] || fail "other frames without a model"
  [[ $(frames_by trained.lua 2>err) == "$(seq 25 48)" ]] || fail "other frames with the model"
  refuses 'set.json: it holds the packets of a message set' generate wireshark -s set.json --name game --as snapshots
}

test_profile_reads_a_replay() {
  run 0 profile timed.rec
  has out '^world in native: 2 packets'
  has out '^Left out: 1 delta'
}

test_each_as_delta_needs_a_schema_that_describes_it() {
  refuses 'path.rec: path.steps holds each_as_delta: the schema does not describe deltas' profile path.rec
}

test_generate_wireshark_writes_a_dissector() {
  prints '' generate wireshark --schema login.json --name game --port 7777 -o game.lua
  has game.lua '^local schema = .protocol = "game"'
  refuses '--name: Wireshark needs a lower-case letter' generate wireshark --schema shot.json --name 'My Game'
  refuses '--name: Wireshark needs at least two' generate wireshark --schema shot.json --name g
  refuses "--name: in is a word of Wireshark's filters" generate wireshark --schema shot.json --name in
}

test_dissectors_share_a_port_by_direction_and_by_channel() {
  command -v tshark >/dev/null || exit 77
  capture to.pcapng -u 5000,7777 <<<$shot_hex
  capture from.pcapng -u 7777,5000 <<<0000860000010008${shot_hex}860100010008${shot_hex/39/41}
  mergecap -a -w both.pcapng to.pcapng from.pcapng
  local game=(generate wireshark --schema shot.json --port 7777) order name scripts
  prints '' "${game[@]}" --name up --direction to -o up.lua
  prints '' "${game[@]}" --name state --direction from --enet --channel 0 -o state.lua
  prints '' "${game[@]}" --name chat --direction from --enet --channel 1 -o chat.lua
  for order in 'up state chat' 'chat up state' 'state chat up'; do
    scripts=()
    for name in $order; do scripts+=(-X "lua_script:$name.lua"); done
    bash "$support/tshark.sh" "${scripts[@]}" -r both.pcapng -T fields -e up.player -e state.player -e chat.player >out 2>err
    [[ $(<out) == $'7\t\t\n\t7\t8' ]] || fail "other fields in the order $order"
  done
}

test_a_merged_capture_may_have_interfaces_that_differ() {
  capture short.pcap -F pcap -m 65535 -u 5000,7777 <<<$shot_hex
  capture long.pcap -F nsecpcap -m 262144 -u 5001,7777 <<<$shot_hex
  capture bare.pcapng -l 101 -u 5002,7777 <<<$shot_hex
  mergecap -w merged.pcapng short.pcap long.pcap bare.pcapng
  prints "$(printf "{\"frame\": %s, \"value\": $shot}\n" 1 2 3)" decode merged.pcapng --schema shot.json
}

test_a_capture_of_mostly_bad_packets_fails() {
  printf '%s\n' $shot_hex 39 39 | capture bad.pcapng -u 5000,7777
  refuses 'bad.pcapng: 2 of its 3 packets are bad. The first is frame 2: .*--partial' profile bad.pcapng -s shot.json
  run 1 decode bad.pcapng -s shot.json
  has err '2 of its 3 packets are bad'
  run 0 decode bad.pcapng -s shot.json --partial
  run 0 profile bad.pcapng -s shot.json --partial
  has out '^shot in native: 1 packet '
  capture enet.pcapng -u 5000,7777 <<<00000700000000010008$shot_hex
  refuses 'enet.pcapng: it has no good packet.*give --enet' profile enet.pcapng -s shot.json
  prints "$shot" decode enet.pcapng -s shot.json --enet --frame 1
}

test_a_dump_may_have_the_padding_of_ethernet() {
  printf '%s\n' '0x0000:  4500 0024 0001 0000 4011 0000 7f00 0001' '0x0010:  7f00 0001 03e8 07d0 0010 0000 3900 2003' \
    '0x0020:  0080 0001 0000 0000 0000 0000 0000' >dump
  refuses 'dump: .*--skip 28' decode -s shot.json --hex-dump dump
  prints "$shot" decode -s shot.json --hex-dump dump --skip 28
}

test_numbers_in_options_are_decimal_and_in_range() {
  local number
  for number in 10 010 0xa; do prints "$shot" decode -s shot.json --hex 00000000000000000000$shot_hex --skip $number; done
  for number in -1 1.5 1e1 '' 18446744073709551626; do
    refuses '--skip: .* is not a whole number from 0 to' decode -s shot.json --hex $shot_hex --skip "$number"
  done
  refuses '--frame: "-1" is not a whole number' decode -s shot.json shots.rec --frame -1
  refuses '--channel: "256" is not a whole number' decode -s shot.json shots.rec --enet --channel 256
  run 0 generate wireshark -s shot.json --name game --port 07777
  has out 'port = 7777'
  run 0 profile shots.rec --back 010
  has out 'the snapshot 10 back'
}

test_a_large_input_is_refused_by_its_limit() {
  refuses 'standard input: it is over the limit of 64 MiB' decode -s shot.json </dev/zero
  awk 'BEGIN { printf "["; for (i = 0; i < 40000; ++i) { printf "["; for (k = 0; k < 100; ++k) printf "0,"; printf "0]," } }' >many
  refuses 'many: .*over the limit of 4000000 values' encode -s shot.json many --hex
}

test_diff_has_exit_codes_for_ci() {
  prints identical diff save_1.json save_1.json --strict
  run 0 diff save_1.json save_2.json
  has out '^compatible$'
  has out '^- .*lives'
  run 2 diff save_1.json save_2.json --strict
  run 2 diff save_1.json shot.json
  has out '^breaking$'
  refuses 'none: ' diff save_1.json none
}

test_diff_one_way_asks_only_if_old_data_opens() {
  run 2 diff save_2.json save_1.json
  run 0 diff --one-way save_2.json save_1.json
  has out 'lives: it was removed from the end of an extensible struct'
  run 2 diff --one-way save_1.json shot.json
}

test_generate_csharp_takes_a_unity_or_a_native_schema() {
  prints '' generate csharp --schema hit.json -o Hit.cs --namespace Game.Net
  has Hit.cs 'namespace Game.Net'
  has Hit.cs 'INetworkSerializable'
  run 0 generate csharp --schema hit.json
  has out 'INetworkSerializable'
  refuses 'hit.json, shot.json: .*the same dialect' generate csharp --schema hit.json --schema shot.json
  run 0 generate csharp --schema shot.json --namespace Game.Math
  has out '^namespace Game.Math$'
  has out 'global::System.Math.Min'
  lacks out '[^.]Math\.|[^a-z]Wire\.'
  has out 'TryDecode'
}

test_misuse_exits_with_1_and_help_with_0() {
  run 1
  has err 'decode'
  run 1 generate
  has err 'csharp'
  refuses '--schema is required' decode --hex 00
  refuses '.*excludes' decode -s shot.json --hex 00 packet
  refuses '.*unknown' unknown
  run 0 profile --help
  has out '--html'
  run 0 --version
  has out '^bitflect [0-9]+\.'
}

"test_$2"
