#!/bin/bash
# Prints the running matches on one line, and again whenever that changes: for a panel such as
# Waybar, Polybar or i3blocks. It needs jq. It never starts the daemon, and outlives its restarts.
set -uo pipefail

running() {
  busctl --user --auto-start=no --json=short call org.oxod.Oxo1 /org/oxod/Oxo1 \
    org.oxod.Oxo1.Manager ListMatches 'a{sv}' 1 state s running 2>/dev/null |
    jq -r '[.data[0][] | map_values(.data)
            | (if .players | length == 2 then .players | join(" v ") else "Match \(.id)" end)
              + " \(.played)" + (if .total > 0 then "/\(.total)" else "" end)]
           | join(" · ")'
}

# gdbus follows the name from one daemon to the next, and says so. Its first lines draw the panel.
gdbus monitor --session --dest org.oxod.Oxo1 |
  grep --line-buffered -E '^The name|^/org/oxod/Oxo1/matches/.*PropertiesChanged' | {
  shown=nothing
  while read -r _; do
    while read -r -t 0; do read -r _ || break; done # one look will do for all that have piled up
    line=$(running)
    [[ $line == "$shown" ]] || printf '%s\n' "$line"
    shown=$line
  done
}
