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

    Errors are `org.oxod.Oxo1.Error.` and one of `OffBoard`, `CellTaken`, `IllegalMove`,
    `GameOver`, `NotYourTurn`, `NothingToUndo`, `NoOpenSeat`, `BadBot`, `Unsupported`,
    `WrongState`, `LimitExceeded` and `Storage`; or the standard `InvalidArgs`, `AccessDenied`,
    `UnknownObject` and, when the machine is short of something, `Failed`.
  -->
  <interface name="org.oxod.Oxo1.Manager">
    <!--
      NewGame:
      @x: Who moves first: a person's name, `bot:NAME`, `engine:NAME`, or empty for an open seat.
      @o: The other player.
      @rules: Such as `connect4` or `6x6,k=4`; empty for tic-tac-toe.
      @options: See below.
      @game: The new game.

      Starts a game. A bot may be followed by its options, as in `bot:mcts,playouts=2000`.
      Only a trusted caller may give a path: the same user, outside Flatpak and Snap.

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

      - `games`: for each pairing, sides alternating (100; with an SPRT, no limit)
      - `format`: `round-robin`, or `gauntlet` for the first against the rest
      - `concurrency`: games at once (the usable cores)
      - `affinity` (b): keep each game on its own cores (true)
      - `openings` (as): each is played from both sides; cells, or offsets from the centre
      - `random-plies`: up to 40 random moves near the centre after the opening, the same for both sides
      - `sprt-elo0`, `sprt-elo1`: stop a match of two once one of these is the likelier
      - `sprt-alpha`, `sprt-beta`: that test's error rates (0.05)
      - `sprt-model`: `normalized` (the default) or `logistic`
      - `exclude-bad-bots` (b): go on without a bot that cannot start (false)
      - `announce` (b): emit GameOver for each game (true if there are 1 to 1,000)
      - `shard`: `I/N`, to play only that share of the games; it needs a `seed`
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
      games may be shorter than `limit`, so only an empty page is the end.

      - `after`, `before`: only ids between these
      - `after-sequence`: finished games after this one, in the order in which they finished
      - `limit`: 100, and at most 1,000
      - `newest-first` (b): the opposite order
      - `player`, `status`, `reason`, `tag`, `match`: only games that have this
    -->
    <method name="ListGames">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="records" type="aa{sv}" direction="out"/>
    </method>

    <!--
      ListMatches:
      @filter: `after`, `before`, `limit`, `newest-first`, `player` and `tag` as for ListGames, and `state`.
      @matches: Each has `id`, `players` (as), `rules`, `state`, `total`, `played`, `seed`, `rated` (b) and `started`, and may have `ended`, `tag` and `error`.

      Lists one page of matches.
    -->
    <method name="ListMatches">
      <arg name="filter" type="a{sv}" direction="in"/>
      <arg name="matches" type="aa{sv}" direction="out"/>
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
      - `value`: `win`, `draw`, `loss` or `unknown`, for the side to move
      - `bot`: the name of the bot that answered
      - `plies`, `score`, `nodes`: if known, the moves to the end, the bot's own measure, and its work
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
      @options: `format` (`json`, `sgf` or `psq`; else guessed), and `rules` in place of the text's.
      @games: The new games.

      Stores all the games or none. An error names the line. Imported games are over, emit no
      GameOver and reach no listener. A game's `detail` says if anything was left out.
    -->
    <method name="Import">
      <arg name="text" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="games" type="ao" direction="out"/>
    </method>

    <!--
      ImportMatch:
      @players: Each with the `name`, `spec` and `hash` from a report's standings, in the match's order.
      @rules: As for NewMatch.
      @options: As for NewMatch, with `seed`.
      @match: A `paused` match with no games.

      Stores a match that was played elsewhere, in shards, and whose bots need not be here.
      Match.AddGames then takes its games. Only a trusted caller may.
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
      - `kind`: `strategy`, `listener`, `engine`, or empty for a file that cannot be read
      - `options` (aa{sv}): each with `name`, `type`, `default`, `help`, and perhaps `min` and `max`
      - `error`: what is wrong with it, if anything
      - `enabled` (b), `sequence`: whether a listener runs, and the last result that it has kept
    -->
    <method name="ListPlugins">
      <arg name="plugins" type="aa{sv}" direction="out"/>
    </method>

    <!--
      ReloadPlugins:

      Tries again the plugins that failed, and starts new listeners and those that the settings
      now enable. New and rebuilt bots are found without it. Any other change to a listener
      needs a restart.
    -->
    <method name="ReloadPlugins"/>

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

  <!--
    org.oxod.Oxo1.Game:
    @short_description: One game

    At `/org/oxod/Oxo1/games/ID`. A game keeps its path, finished or not, and goes on after a
    restart. A match's game appears once it has finished. Introspection lists the newest 100.

    A move is stored before it is announced. The order on the wire is PropertiesChanged, Moved,
    GameOver, then the reply. A refusal changes nothing. Refusals are checked in this order:
    `GameOver`, `WrongState` (an open seat), `AccessDenied`, `NotYourTurn`, `OffBoard`,
    `CellTaken`, `IllegalMove`.
  -->
  <interface name="org.oxod.Oxo1.Game">
    <!--
      Play:
      @row: From 0 at the top.
      @col: From 0 at the left.
      @status: The status after this move.

      Moves for the person whose turn it is, and replies before any bot answers.
    -->
    <method name="Play">
      <arg name="row" type="u" direction="in"/>
      <arg name="col" type="u" direction="in"/>
      <arg name="status" type="s" direction="out"/>
    </method>
    <!--
      Drop:
      @col: From 0 at the left.
      @status: The status after this move.

      Plays a column's lowest empty cell, in a game with gravity.
    -->
    <method name="Drop">
      <arg name="col" type="u" direction="in"/>
      <arg name="status" type="s" direction="out"/>
    </method>
    <!--
      PlayAt:
      @number: The move's number, from 1.
      @row: From 0 at the top.
      @col: From 0 at the left.
      @status: The status after this move.

      Plays only as that move, and else fails with `NotYourTurn`, so it is safe to retry.
    -->
    <method name="PlayAt">
      <arg name="number" type="u" direction="in"/>
      <arg name="row" type="u" direction="in"/>
      <arg name="col" type="u" direction="in"/>
      <arg name="status" type="s" direction="out"/>
    </method>
    <!--
      Wait:
      @mark: `X`, `O`, empty for any person, or `end`.
      @status: The status then.
      @turn: The turn then.

      Returns on that side's turn, or when the game is over. It is safe to repeat.
    -->
    <method name="Wait">
      <arg name="mark" type="s" direction="in"/>
      <arg name="status" type="s" direction="out"/>
      <arg name="turn" type="s" direction="out"/>
    </method>
    <!--
      Undo:

      Takes back one move; against a bot, goes back to the person's turn. It refunds no time.
      A finished game is final: branch from it with NewGame's `moves`.
    -->
    <method name="Undo"/>
    <!--
      Resign:
      @mark: `X` or `O`, which must be a person; empty for the person to move, or the only one.

      Gives up the game.
    -->
    <method name="Resign"><arg name="mark" type="s" direction="in"/></method>
    <!--
      Abort:

      Ends the game so that it counts for nobody. It still reaches listeners. If a seat was
      joined, only a trusted caller may.
    -->
    <method name="Abort"/>
    <!--
      Delete:

      Deletes a finished game that is not in a match. Listeners still get its result.
    -->
    <method name="Delete"/>
    <!--
      Join:
      @name: A person's name.
      @seat: The right to play that side.

      Takes an open seat, X first. From then on the Game refuses Undo, and moving or resigning
      for that side.
    -->
    <method name="Join">
      <arg name="name" type="s" direction="in"/>
      <arg name="seat" type="o" direction="out"/>
    </method>
    <!--
      Hint:
      @row: From 0 at the top.
      @col: From 0 at the left.

      The move that `bot:best` would make. The record counts hints. If the position changes
      meanwhile, it fails with `WrongState`.
    -->
    <method name="Hint">
      <arg name="row" type="u" direction="out"/>
      <arg name="col" type="u" direction="out"/>
    </method>
    <!--
      ListMoves:
      @moves: Rows and columns.

      The moves so far, X's first.
    -->
    <method name="ListMoves"><arg name="moves" type="a(uu)" direction="out"/></method>
    <!--
      ListLegalMoves:
      @moves: Rows and columns, in row order.

      The moves that the side to move may make; none unless the game is in progress.
    -->
    <method name="ListLegalMoves"><arg name="moves" type="a(uu)" direction="out"/></method>
    <!--
      GetRecord:
      @record: See below.

      The game as one dictionary. Ids and sequences are never used twice.

      - always: `id`, `x`, `o`, `rules`, `status`, `winner`, `reason`, `moves`, `rated` (b), `started`, `seed`
      - `sequence`, `ended`: its place among finished games, and when it ended
      - `match`, `number`: its match, and its place there from 1
      - `opening`: how many moves were given, not chosen
      - `tag`, `undos`, `hints`
      - `detail`: why a bot lost, with the tail of its stderr
      - `times` (au): each move's milliseconds, unless all were under 1
      - `x-spec`, `o-spec`: what starts a bot again, where its name does not say
    -->
    <method name="GetRecord"><arg name="record" type="a{sv}" direction="out"/></method>
    <!--
      Export:
      @format: `json`, `sgf` or `psq`.
      @text: The game.

      Fails with `Unsupported` if the format cannot hold the rules.
    -->
    <method name="Export">
      <arg name="format" type="s" direction="in"/>
      <arg name="text" type="s" direction="out"/>
    </method>

    <!--
      Moved:
      @number: From 1.
      @mark: `X` or `O`.
      @row: From 0 at the top.
      @col: From 0 at the left.

      A move was made.
    -->
    <signal name="Moved">
      <arg name="number" type="u"/>
      <arg name="mark" type="s"/>
      <arg name="row" type="u"/>
      <arg name="col" type="u"/>
    </signal>
    <!--
      Undone:
      @move_count: The moves that remain.

      Moves were taken back.
    -->
    <signal name="Undone"><arg name="move_count" type="u"/></signal>
    <!--
      Said:
      @mark: The side that spoke.
      @text: What it said.

      A seat's Say, a bot's comment, an engine's MESSAGE, or why a bot cannot move yet.
    -->
    <signal name="Said">
      <arg name="mark" type="s"/>
      <arg name="text" type="s"/>
    </signal>
    <!--
      GameOver:
      @status: `won`, `draw` or `aborted`.
      @winner: `X`, `O` or empty.
      @reason: As the property.
      @record: As from GetRecord.

      The game has ended. It is never sent twice; a client that must miss nothing catches up
      with ListGames and `after-sequence`.
    -->
    <signal name="GameOver">
      <arg name="status" type="s"/>
      <arg name="winner" type="s"/>
      <arg name="reason" type="s"/>
      <arg name="record" type="a{sv}"/>
    </signal>

    <!-- Id: The number at the end of its path. -->
    <property name="Id" type="t" access="read"/>
    <!-- Rules: `WxH,k=N`, then any modifiers in alphabetical order. -->
    <property name="Rules" type="s" access="read"/>
    <!-- PlayerX: Who moves first; empty for an open seat. -->
    <property name="PlayerX" type="s" access="read"/>
    <!-- PlayerO: The other player. -->
    <property name="PlayerO" type="s" access="read"/>
    <!-- Status: `waiting`, `in-progress`, `won`, `draw` or `aborted`. -->
    <property name="Status" type="s" access="read"/>
    <!-- Turn: `X` or `O` while the game is in progress; else empty. -->
    <property name="Turn" type="s" access="read"/>
    <!-- Winner: `X`, `O` or empty. -->
    <property name="Winner" type="s" access="read"/>
    <!-- Reason: Empty, `line`, `board-full`, `no-moves`, `resigned`, `time`, `memory`, `illegal-move`, `foul`, `crash` or `aborted`. -->
    <property name="Reason" type="s" access="read"/>
    <!-- Rows: The board's height. -->
    <property name="Rows" type="u" access="read"/>
    <!-- Columns: The board's width. -->
    <property name="Columns" type="u" access="read"/>
    <!-- WinLength: Marks in a row that make a line. -->
    <property name="WinLength" type="u" access="read"/>
    <!-- MoveCount: The moves so far. -->
    <property name="MoveCount" type="u" access="read"/>
    <!-- Board: A string for each row, of `X`, `O` and `.`. -->
    <property name="Board" type="as" access="read"/>
    <!-- WinningLine: Every cell of the runs that ended the game, in row order. -->
    <property name="WinningLine" type="a(uu)" access="read"/>
    <!-- TimeLeft: Milliseconds for `X` and `O`, as of the last move, for each that has a `game-time`. -->
    <property name="TimeLeft" type="a{st}" access="read"/>
  </interface>

  <!--
    org.oxod.Oxo1.Seat:
    @short_description: The right to play one side

    At `/org/oxod/Oxo1/seats/SECRET`. The path is unlisted and cannot be guessed. It survives a
    restart, and no signal is sent from it.
  -->
  <interface name="org.oxod.Oxo1.Seat">
    <!--
      Play:
      @row: From 0 at the top.
      @col: From 0 at the left.
      @status: The status after this move.

      As Game.Play, for this side.
    -->
    <method name="Play">
      <arg name="row" type="u" direction="in"/>
      <arg name="col" type="u" direction="in"/>
      <arg name="status" type="s" direction="out"/>
    </method>
    <!--
      Drop:
      @col: From 0 at the left.
      @status: The status after this move.

      As Game.Drop, for this side.
    -->
    <method name="Drop">
      <arg name="col" type="u" direction="in"/>
      <arg name="status" type="s" direction="out"/>
    </method>
    <!--
      Wait:
      @status: The status then.
      @turn: The turn then.

      Returns on this side's turn, or when the game is over.
    -->
    <method name="Wait">
      <arg name="status" type="s" direction="out"/>
      <arg name="turn" type="s" direction="out"/>
    </method>
    <!--
      Resign:

      Gives up the game.
    -->
    <method name="Resign"/>
    <!--
      Say:
      @text: At most 1,024 bytes.

      Has the game emit Said. It is not stored.
    -->
    <method name="Say"><arg name="text" type="s" direction="in"/></method>

    <!-- Game: The seat's game. -->
    <property name="Game" type="o" access="read"/>
    <!-- Mark: `X` or `O`. -->
    <property name="Mark" type="s" access="read"/>
  </interface>

  <!--
    org.oxod.Oxo1.Match:
    @short_description: Many games between bots

    At `/org/oxod/Oxo1/matches/ID`. After a restart or a storage error, a match that was running
    is `paused`, with the cause in Error. A method that does not fit the state gives `WrongState`.
  -->
  <interface name="org.oxod.Oxo1.Match">
    <!--
      Pause:

      Stops at once. The games that were under way are played again on resuming.
    -->
    <method name="Pause"/>
    <!--
      Resume:

      Goes on with the very same bots. It fails with `BadBot` if an engine has changed.
    -->
    <method name="Resume"/>
    <!--
      Cancel:

      Ends the match, and keeps the games that it has played.
    -->
    <method name="Cancel"/>
    <!--
      Delete:

      Deletes a match that has ended, with its games.
    -->
    <method name="Delete"/>
    <!--
      Wait:
      @state: `finished`, `cancelled` or `failed`.

      Returns when the match ends.
    -->
    <method name="Wait"><arg name="state" type="s" direction="out"/></method>
    <!--
      Report:
      @report: The keys of ListMatches, and those below.

      The results so far. Elo figures come from pairs of games. A figure that is undefined is
      left out, and is never NaN or infinite.

      - `format`, and `shard` if it is one
      - `reasons` (a{st}): how many games ended in each way
      - `standings` (aa{sv}), best first: `name`, `wins`, `losses`, `draws`, `forfeits`, `score` (0 to 1), `elo` (against its opponents), `elo-error` (half the 95% interval), `spec`, `hash` (SHA-256 of its file)
      - `pairs` (aa{sv}): `first`, `second`, and for the first `wins`, `losses`, `draws`, `score`, `penta` (at: pairs that scored 0 to 2), `elo`, `elo-error`, `los` (0 to 1)
      - `sprt` (a{sv}), if there is one: `llr`, `lower`, `upper`, `verdict` (`h0`, `h1` or empty), `elo0`, `elo1`, `model`, `path` (a(td): games played and LLR)
      - `excluded` (aa{sv}): `name` and `error` for each bot that was left out
      - `distinct`: how many games differ; past 255 it is an estimate, good to about 6%
      - `warnings` (as): reasons to doubt the figures
    -->
    <method name="Report"><arg name="report" type="a{sv}" direction="out"/></method>
    <!--
      AddGames:
      @text: The next games, in whole pairs, as JSON records.

      Gives a paused match games that were played elsewhere. They are checked against its
      schedule, stored all or none, and reach listeners. The last of them finishes the match.
    -->
    <method name="AddGames"><arg name="text" type="s" direction="in"/></method>

    <!--
      MatchOver:
      @state: `finished`, `cancelled` or `failed`.
      @report: As from Report.

      The match has ended.
    -->
    <signal name="MatchOver">
      <arg name="state" type="s"/>
      <arg name="report" type="a{sv}"/>
    </signal>

    <!-- Id: The number at the end of its path. -->
    <property name="Id" type="t" access="read"/>
    <!-- Total: The games to play; 0 for no limit. -->
    <property name="Total" type="t" access="read"/>
    <!-- Played: The games that are stored. It is announced at most ten times a second. -->
    <property name="Played" type="t" access="read"/>
    <!-- Players: Their names, in the order given. -->
    <property name="Players" type="as" access="read"/>
    <!-- Rules: As a game's. -->
    <property name="Rules" type="s" access="read"/>
    <!-- Error: Why it failed, or paused by itself; else empty. -->
    <property name="Error" type="s" access="read"/>
    <!-- State: `starting`, `running`, `paused`, `finished`, `cancelled` or `failed`. -->
    <property name="State" type="s" access="read"/>
  </interface>

  <!--
    org.oxod.Oxo1.Scoreboard:
    @short_description: Wins, losses, draws and ratings

    At `/org/oxod/Oxo1/scoreboard`, from the `scoreboard` plugin. It counts rated games that were
    not aborted. Empty rules mean all of them, and any spelling of the rules works. An answer
    includes every result that was stored before the call.
  -->
  <interface name="org.oxod.Oxo1.Scoreboard">
    <!--
      GetScore:
      @player: A name, as in records.
      @rules: Or empty.
      @wins: Games won.
      @losses: Games lost.
      @draws: Games drawn.

      One player's results.
    -->
    <method name="GetScore">
      <arg name="player" type="s" direction="in"/>
      <arg name="rules" type="s" direction="in"/>
      <arg name="wins" type="t" direction="out"/>
      <arg name="losses" type="t" direction="out"/>
      <arg name="draws" type="t" direction="out"/>
    </method>
    <!--
      HeadToHead:
      @player: A name.
      @opponent: Another.
      @rules: Or empty.
      @wins: Games that the player won.
      @losses: Games that the opponent won.
      @draws: Games drawn.

      One player's results against another.
    -->
    <method name="HeadToHead">
      <arg name="player" type="s" direction="in"/>
      <arg name="opponent" type="s" direction="in"/>
      <arg name="rules" type="s" direction="in"/>
      <arg name="wins" type="t" direction="out"/>
      <arg name="losses" type="t" direction="out"/>
      <arg name="draws" type="t" direction="out"/>
    </method>
    <!--
      List:
      @rules: Or empty.
      @options: `limit` (100, and at most 1,000), and `after`: the last name of the page before.
      @scores: Each with `name`, `wins`, `losses`, `draws` and `rating`.

      One page of players, the best rated first. Ratings are on the Elo scale, around 0.
    -->
    <method name="List">
      <arg name="rules" type="s" direction="in"/>
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="scores" type="aa{sv}" direction="out"/>
    </method>
    <!--
      Reset:

      Forgets every result so far. The games stay in the store.
    -->
    <method name="Reset"/>
    <!--
      Changed:

      Some score has changed.
    -->
    <signal name="Changed"/>
  </interface>
</node>
