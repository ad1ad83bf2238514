#!/usr/bin/env bash
# tshark.sh ARGUMENT...: runs tshark on the files in the current folder, which must be a test's scratch folder.
# Newer Wiresharks load no Lua script for root and do not say so. So root runs it as nobody, if it can.
as_nobody=(setpriv --reuid=65534 --regid=65534 --clear-groups)
if ((EUID == 0)) && "${as_nobody[@]}" true 2>/dev/null; then
  chmod a+rX . ./*
  exec "${as_nobody[@]}" env -u XDG_CONFIG_HOME HOME="$PWD" tshark "$@"
fi
exec tshark "$@"
