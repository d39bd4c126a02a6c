<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    org.oxod.Oxo1.Manager:
    @short_description: Makes and lists games and matches

    At `/org/oxod/Oxo1` on the session bus, under the name `org.oxod.Oxo1`.

    Rows and columns count from 0 at the top left. In text a cell is its column's letter and its
    row from 1, so row 2, column 1 is `b3`. In dictionaries, ids and counts are `t`, figures are
    `d`, instants are `x` (Unix microseconds), and the rest is `s` unless marked. Clients must
    tolerate new keys and new string values.

    A number in an option may have any numeric type, or be a decimal string. Times are
    milliseconds, and for a limit 0 means none. An unknown option is an error.

    While a connection has an import, a list or a report under way, its later calls wait, so that
    they keep their order. Other connections do not wait.

    Errors are `org.oxod.Oxo1.Error.` and one of `OffBoard`, `CellTaken`, `IllegalMove`,
    `GameOver`, `NotYourTurn`, `NothingToUndo`, `NoOpenSeat`, `BadBot`, `BadGame` (a game
    plugin is at fault), `Unsupported`, `WrongState`, `LimitExceeded` and `Storage`; or the standard `InvalidArgs`, `AccessDenied`,
    `UnknownObject` and, when the machine is short of something, `Failed`.
  -->
  <interface name="org.oxod.Oxo1.Manager">
    <!--
      NewGame:
      @x: Who moves first: a person's name, `bot:NAME`, `engine:NAME`, or empty for an open seat.
      @o: The other player.
      @rules: Such as `connect4`, `6x6,k=4` or a game plugin's name and options, as in `ultimate,count`; empty for tic-tac-toe.
      @options: See below.
      @game: The new game.

      Starts a game. A bot may be followed by its options, as in `bot:mcts,playouts=2000`.
      Only a trusted caller may give a path: the same user, and not a Flatpak or a strict snap.
      If the caller leaves while a bot takes over a second to load, no game is made; a caller that
      asks for no reply has a minute.
      An engine, or a plugin that is given by path, starts with such a caller's environment.

      - `move-time`, `game-time`, `increment`: bots' clocks (1000 a move, unless `game-time` is given)
      - `margin`: the overrun that is forgiven on a move (100)
      - `start-time`: the time that a bot has to start up (10000)
      - `isolation`: `shared`, `process` or `sandbox` (`shared` for bundled bots, else `process`)
      - `memory`: resident MiB for a bot in its own process (1024)
      - `seed`: for the bots' choices (random, and recorded)
      - `rated` (b): the scoreboard counts it (true)
      - `tag`: a label to filter by, such as an app's id
      - `moves`: moves already played, such as `b2 a1`; they must not end the game
      - `time-persons` (b): the clocks bind persons too (false)
    -->
    <method name="NewGame">
      <arg name="x" type="s" direction="in"/>
      <arg name="o" type="s" direction="in"/>
      <arg name="rules" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="game" type="o" direction="out"/>
    </method>

    <!--
      NewMatch:
      @players: From 2 to 256 bots.
      @rules: As for NewGame.
      @options: Those of NewGame but for `moves` and `time-persons`, and those below.
      @match: The new match, which is `starting`.

      Starts a match. A missing bot or a bad option is an error here. A bot that cannot start
      fails the match.

      - `games`: for each pairing or encounter, sides alternating (100; with an SPRT, no limit; a league chooses)
      - `format`: `round-robin`; `gauntlet`, for the first against the rest; `swiss`, `knockout`, `league` or `tune`
      - `rounds`: of a Swiss, up to 100 (as many as a knockout would have)
      - `precision` (d): a league rests once each active player's `rating-error` is at most this (25)
      - `param`: what a tune changes in its bot, which is given twice as `players`: up to 256 of `NAME=START:MIN:MAX`, perhaps with `:STEP`, parted by spaces. A plugin's option that has a range needs only its name
      - `batch`, `rate` (d): a tune's pairs of games in each step, and its learning rate at the end (both to suit `games`)
      - `openings-from`: where a tune's openings came from, for the command that confirms it
      - `concurrency`: games at once (the usable cores)
      - `affinity` (b): keep each game on its own cores (true)
      - `openings` (as): each is played from both sides; cells, or offsets from the centre
      - `openings-order`: `sequential` (the default); or `random`, in which each comes once before any comes again
      - `openings-transform` (b): mirror or turn each pair's opening at random, as far as the rules allow (false)
      - `random-plies`: up to 40 random moves near the centre after the opening, the same for both sides
      - `opening-rule`: `swap2` or `swap1`, in place of those two. Each bot of a pair opens once
      - `sprt-elo0`, `sprt-elo1`: stop a match of two once one of these is the likelier
      - `sprt-alpha`, `sprt-beta`: that test's error rates (0.05)
      - `sprt-model`: `normalized` (the default) or `logistic`
      - `exclude-bad-bots` (b): go on without a bot that cannot start (false)
      - `announce` (b): emit GameOver for each game (true if there are 1 to 1,000)
      - `shard`: `I/N`, to play only that share of the games; it needs a `seed`, and a round robin or a gauntlet
      - `resign-score` (d), `resign-moves`: a loss once, for that many moves each (3), one side scores itself at or below minus this and the other at or above it
      - `draw-score` (d), `draw-moves`, `draw-after`: a draw once both stay within this of 0 for that many moves each (8), counting from that ply (1)
      - `max-moves`: a draw at this many plies. These three ways end a game as `adjudicated`
      - `restart` (b): each bot has a new process for each game (false)
      - `extended-from`: the numbers of games that Extend has raised, as in `30,60`, where they decide the order of play
    -->
    <method name="NewMatch">
      <arg name="players" type="as" direction="in"/>
      <arg name="rules" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="match" type="o" direction="out"/>
    </method>

    <!--
      ListGames:
      @filter: See below.
      @records: One page, by rising id; Game.GetRecord has the keys.

      Games in matches are listed only with `match` or `after-sequence`. A page of very long
      games may be shorter than `limit`, so only an empty page is the end. With `after`, the list
      ends for now where the ids of an import that is still under way begin.

      - `after`, `before`: only ids between these
      - `after-sequence`: finished games after this one, in the order in which they finished
      - `limit`: 100, and at most 1,000
      - `newest-first` (b): the opposite order
      - `player`, `status`, `reason`, `tag`, `match`: only games that have this
      - `rules`: only games of these rules, however they are spelt
      - `feedback` (b): as `player` may be shown them, with no spec, detail or comment of its opponents
    -->
    <method name="ListGames">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="records" type="aa{sv}" direction="out"/>
    </method>

    <!--
      ExportGames:
      @filter: As for ListGames, but `limit` is 100,000 at most, and by default.
      @format: `json`, `sgf`, `psq` or `pgn`.
      @text: One page of games, each as from Game.Export. It ends soon after 1 MiB.
      @last: The last game's id, or with `after-sequence` its sequence; 0 if the page is empty.

      For the next page, give `last` as `after` or as `after-sequence`.
    -->
    <method name="ExportGames">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="format" type="s" direction="in"/>
      <arg name="text" type="s" direction="out"/>
      <arg name="last" type="t" direction="out"/>
    </method>

    <!--
      ExportSamples:
      @filter: As for ExportGames.
      @format: `csv`, without its line of headings; or for five in a row, `bin` or `binpack`.
      @samples: Those of one page of games. A game that a forfeit ended has none.
      @last: As for ExportGames. Only 0 is the end, since a page of games may have no samples.

      Gives positions, moves, scores and results, to train a bot on. Fails with `Unsupported` if
      the format cannot hold a game.
    -->
    <method name="ExportSamples">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="format" type="s" direction="in"/>
      <arg name="samples" type="ay" direction="out">
        <annotation name="org.gtk.GDBus.C.ForceGVariant" value="true"/>
      </arg>
      <arg name="last" type="t" direction="out"/>
    </method>

    <!--
      ListMatches:
      @filter: `after`, `before`, `limit`, `newest-first`, `player` and `tag` as for ListGames, and `state`.
      @matches: Each has `id`, `players` (as), `rules`, `state`, `total`, `played`, `seed`, `rated` (b) and `started`, and may have `ended`, `tag` and `error`.

      Lists one page of matches. It may be shorter than `limit`, so only an empty page is the end.
    -->
    <method name="ListMatches">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="matches" type="aa{sv}" direction="out"/>
    </method>

    <!--
      Rate:
      @request: See below. What is rated must meet all that is given, and have one set of rules.
      @list: `ratings` (aa{sv}), `first-move` (d: its worth in Elo) and `rules`.

      Fits ratings to many games at once, for up to 2,000 players. A player of a match is a build:
      its file, its data, and the options and limits that change its play. Builds of one name are
      told apart as NAME#2 and so on. Outside matches a player is its name.

      - `matches` (at): up to 10,000 ids
      - `tag`: the matches and games that have it, imported ones too
      - `rules`: those that have these rules. With neither of the above, only what is `rated` counts
      - `anchor`, `anchor-rating` (d): a player's name, and the rating that it is to have (0)

      Each of `ratings` has `name`, `rating`, `rating-error` (half the 95% interval), `games`,
      `group`, and `match` if it was in one (the first). A group is the players that a chain of
      games joins. They count from 1, the largest first, and the best of each comes first. Ratings
      of two groups cannot be compared.
    -->
    <method name="Rate">
      <arg name="request" type="a{sv}" direction="in"/>
      <arg name="list" type="a{sv}" direction="out"/>
    </method>

    <!--
      DrawOpenings:
      @rules: As for NewGame.
      @request: `count` (100, and at most 10,000), `plies` (4, and at most 40), `seed`, and `skip`: how many to leave out first, up to 200,000.
      @openings: Fewer than `count`, if no more could be found.

      Makes random openings, of which no two are the same position under the rules' symmetries.
      One seed gives one series. Ask a bot about each with Analyze, to make a book.
    -->
    <method name="DrawOpenings">
      <arg name="rules" type="s" direction="in"/>
      <arg name="request" type="a{sv}" direction="in"/>
      <arg name="openings" type="as" direction="out"/>
    </method>

    <!--
      Analyze:
      @rules: As for NewGame.
      @moves: The position, such as `b2 a1`.
      @bot: Whom to ask; empty for `bot:best`.
      @options: `move-time`, `margin`, `start-time`, `isolation`, `memory` and `seed`.
      @analysis: See below.

      Asks a bot about a position. The search stops if the caller leaves the bus.

      - `row`, `col` (u), `move`: its choice, and that as text
      - `turn`: the side to move
      - `value`: `win`, `draw`, `loss` or `unknown`, for the side to move
      - `bot`: the name of the bot that answered
      - `plies`: if that is proved, the moves to the end
      - `score`, `mate`, `depth`, `nodes`, `pv`, `comment`: as from a game's ListEvaluations
    -->
    <method name="Analyze">
      <arg name="rules" type="s" direction="in"/>
      <arg name="moves" type="s" direction="in"/>
      <arg name="bot" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="analysis" type="a{sv}" direction="out"/>
    </method>

    <!--
      Import:
      @text: One game or many.
      @options: See below.
      @games: The new games.

      Stores all the games or none. An error names the line. Imported games are over, emit no
      GameOver and reach no listener. A game's `detail` says if anything was left out, guessed or not
      understood. The options are:

      - `format`: `json`, `sgf`, `psq`, `rif`, `playok` or `moves`; else it is guessed
      - `rules`, `tag`: in place of the text's
      - `encoding`: a name that iconv knows. Each character of the text then stands for one byte of a file in it, unless some are past U+00FF
    -->
    <method name="Import">
      <arg name="text" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="games" type="ao" direction="out"/>
    </method>

    <!--
      ImportFile:
      @file: An ordinary file or a memfd. It is read from its start, a part at a time.
      @options: As for Import, and `skip-bad` (b): leave out the games that cannot be read.
      @summary: See below.

      As Import, for a file of any size and in any encoding, which is found out unless it is given.
      If the caller of a long import leaves the bus, nothing is stored. The summary has:

      - `games`: how many were stored; and `ids` (a(tt)): the first id and the length of each run of them
      - `noted`: how many have a `detail`; and `noted-ids` (at): the first 1,000 of those
      - `skipped`: how many were left out; and `errors` (as): why, for the first 10,000
      - `format`, `encoding`, and `encoding-guessed` (b): whether that may be wrong
    -->
    <method name="ImportFile">
      <annotation name="org.gtk.GDBus.C.UnixFD" value="true"/>
      <arg name="file" type="h" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="summary" type="a{sv}" direction="out"/>
    </method>

    <!--
      ImportMatch:
      @players: Each with the `name`, `spec` and `hash` from a report's standings, in the match's order.
      @rules: As for NewMatch.
      @options: As for NewMatch, with `seed`; and `atomic` (b).
      @match: A `paused` match with no games.

      Stores a match that was played elsewhere, in shards, and whose bots need not be here.
      Match.AddGames then takes its games. Only a trusted caller may.

      An `atomic` match counts no game until it has them all. Before that it cannot be resumed,
      and it is deleted, unheard of by listeners, if it is cancelled, if its caller leaves the bus,
      or if the daemon stops.
    -->
    <method name="ImportMatch">
      <arg name="players" type="aa{sv}" direction="in"/>
      <arg name="rules" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="match" type="o" direction="out"/>
    </method>

    <!--
      ListPlugins:
      @plugins: See below.

      Lists the installed plugins, and the engines that the settings name.

      - `name`, `path`, `summary`
      - `kind`: `strategy`, `listener`, `game`, `engine`, or empty for a file that cannot be read
      - `options` (aa{sv}): each with `name`, `type`, `default`, `help`, and perhaps `min` and `max`
      - `error`: what is wrong with it, if anything
      - `enabled` (b), `sequence`: whether a listener runs, and the last result that it has kept
    -->
    <method name="ListPlugins">
      <arg name="plugins" type="aa{sv}" direction="out"/>
    </method>

    <!--
      ReloadPlugins:

      Tries again the plugins that failed, and brings the listeners in line with what is installed and
      with the settings: it starts, stops and replaces them, and none misses a result. New and rebuilt
      bots are found without it, and so is a running listener whose file changes or goes.
    -->
    <method name="ReloadPlugins"/>

    <!--
      Importing:
      @offset: The bytes that have been read.
      @size: The file's.
      @games: Those read so far.

      Sent now and then to the caller of a long ImportFile, and to nobody else.
    -->
    <signal name="Importing">
      <arg name="offset" type="t"/>
      <arg name="size" type="t"/>
      <arg name="games" type="t"/>
    </signal>
    <!--
      GameAdded:
      @game: The game.

      A game was made or imported. It is not sent for a match's games.
    -->
    <signal name="GameAdded"><arg name="game" type="o"/></signal>
    <!--
      GameRemoved:
      @game: The game.

      A game was deleted. It is not sent for a match's games.
    -->
    <signal name="GameRemoved"><arg name="game" type="o"/></signal>
    <!--
      MatchAdded:
      @match: The match.

      A match was made.
    -->
    <signal name="MatchAdded"><arg name="match" type="o"/></signal>
    <!--
      MatchRemoved:
      @match: The match.

      A match was deleted, with its games.
    -->
    <signal name="MatchRemoved"><arg name="match" type="o"/></signal>

    <!-- Version: The daemon's version. -->
    <property name="Version" type="s" access="read"/>
  </interface>
</node>
