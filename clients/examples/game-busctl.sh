#!/bin/sh
# A whole game with busctl: X takes the first legal cell each time, and the bot wins.
set -eu

call() { busctl --user call org.oxod.Oxo1 "$@"; }

game=$(call /org/oxod/Oxo1 org.oxod.Oxo1.Manager NewGame 'sssa{sv}' alice bot:perfect 3x3 0 |
  cut -d'"' -f2)
while call "$game" org.oxod.Oxo1.Game Wait s X | grep -q in-progress; do
  call "$game" org.oxod.Oxo1.Game ListLegalMoves | {
    read -r _type _count row column _rest
    call "$game" org.oxod.Oxo1.Game Play uu "$row" "$column"
  }
done
busctl --user get-property org.oxod.Oxo1 "$game" org.oxod.Oxo1.Game Board Winner
