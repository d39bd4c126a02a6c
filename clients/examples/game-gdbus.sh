#!/bin/sh
# A whole game of connect four with gdbus, between two persons.
set -eu

call() {
  path=$1 method=$2
  shift 2
  gdbus call --session --dest org.oxod.Oxo1 --object-path "$path" \
    --method "org.oxod.Oxo1.$method" "$@"
}

game=$(call /org/oxod/Oxo1 Manager.NewGame alice bob connect4 '{}' | cut -d"'" -f2)
for column in 3 4 3 4 3 4 3; do
  call "$game" Game.Drop "$column"
done
call "$game" Game.GetRecord
