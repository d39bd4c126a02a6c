#!/usr/bin/env python3
"""watcher.py FILE: prints every result once, also those that came while it was not running.

FILE keeps the sequence of the last one. Signals only say when to look.
"""
import sys
from pathlib import Path

from gi.repository import Gio, GLib

NAME = "org.oxod.Oxo1"
place = Path(sys.argv[1])
bus = Gio.bus_get_sync(Gio.BusType.SESSION)


def catch_up(*_: object) -> None:
    while True:
        after = GLib.Variant("t", int(place.read_text()) if place.exists() else 0)
        (page,) = bus.call_sync(NAME, "/org/oxod/Oxo1", NAME + ".Manager", "ListGames",
                                GLib.Variant("(a{sv})", [{"after-sequence": after}]),
                                None, Gio.DBusCallFlags.NONE, -1).unpack()
        if not page:
            return
        for game in page:
            print(game["id"], game["x"], game["o"], game["winner"] or game["status"], flush=True)
        place.write_text(str(page[-1]["sequence"]))


for signal in "GameOver", "MatchOver":
    bus.signal_subscribe(NAME, None, signal, None, None, Gio.DBusSignalFlags.NONE, catch_up)
Gio.bus_watch_name_on_connection(bus, NAME, Gio.BusNameWatcherFlags.AUTO_START, catch_up, None)
GLib.MainLoop().run()
