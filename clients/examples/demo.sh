#!/bin/bash
# What ./dev demo shows: a game in plain gdbus calls, its GameOver, a match and the scoreboard.
set -euo pipefail

heading() { printf '\n== %s\n\n' "$*"; }

call() {
  echo "\$ gdbus call -e -d org.oxod.Oxo1 -o $1 -m org.oxod.Oxo1.$2 ${*:3}"
  gdbus call -e -d org.oxod.Oxo1 -o "$1" -m "org.oxod.Oxo1.$2" "${@:3}"
}

heading "A person plays a plugin bot, over D-Bus"
game=/org/oxod/Oxo1/games/1
call /org/oxod/Oxo1 Manager.NewGame alice bot:perfect 3x3 '{}'

coproc monitor { exec gdbus monitor -e -d org.oxod.Oxo1; }
trap 'kill $!' EXIT
for _ in 1 2; do read -r _ <&"${monitor[0]}"; done # it is listening once it has named the owner

while [[ $(gdbus call -e -d org.oxod.Oxo1 -o $game -m org.oxod.Oxo1.Game.Wait X) == *in-progress* ]]; do
  [[ $(gdbus call -e -d org.oxod.Oxo1 -o $game -m org.oxod.Oxo1.Game.ListLegalMoves) =~ ([0-9]),\ (uint32\ )?([0-9]) ]]
  call $game Game.Play "${BASH_REMATCH[1]}" "${BASH_REMATCH[3]}"
done
echo
oxoctl show 1

heading "The signal that ended it"
grep -m 1 GameOver <&"${monitor[0]}"

heading "oxoctl match random greedy perfect --games 1000"
oxoctl match random greedy perfect --games 1000

heading "oxoctl scores"
oxoctl scores
