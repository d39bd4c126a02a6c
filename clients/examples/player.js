#!/usr/bin/env gjs
// player.js ID: joins that game's open seat, and plays at random until it is over.
const {Gio, GLib} = imports.gi;

function call(path, kind, method, args = null) {
    return Gio.DBus.session.call_sync('org.oxod.Oxo1', path, `org.oxod.Oxo1.${kind}`, method,
        args, null, Gio.DBusCallFlags.NONE, GLib.MAXINT32, null).deepUnpack();
}

const game = `/org/oxod/Oxo1/games/${imports.system.programArgs[0]}`;
const [seat] = call(game, 'Game', 'Join', new GLib.Variant('(s)', ['gjs']));
let status;

while ((status = call(seat, 'Seat', 'Wait')[0]) === 'in-progress') {
    const [moves] = call(game, 'Game', 'ListLegalMoves');
    const move = moves[Math.floor(Math.random() * moves.length)];

    call(seat, 'Seat', 'Play', new GLib.Variant('(uu)', move));
}
print(status);
