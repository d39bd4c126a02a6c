<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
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
      PlayCell:
      @cell: Such as `b2`; or with gravity a column, as `d` or `4`.
      @status: The status after this move.

      As Play or Drop, for a move as a person writes it.
    -->
    <method name="PlayCell">
      <arg name="cell" type="s" direction="in"/>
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

      Takes back the last move that a person made, and any of a bot's since. It refunds no time.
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

      Deletes a finished game that is not in a match. Listeners still get its result. Once a seat
      is joined, only a trusted caller may. A game whose plugin can no longer be loaded refuses
      every other call with `Unsupported`, and can be deleted even if it is not finished.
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
      meanwhile, it fails with `WrongState`. Once a seat is joined, only a trusted caller may.
    -->
    <method name="Hint">
      <arg name="row" type="u" direction="out"/>
      <arg name="col" type="u" direction="out"/>
    </method>
    <!--
      ListMoves:
      @moves: Rows and columns.

      The moves so far, X's first. The sides need not alternate: see `marks` in GetRecord.
    -->
    <method name="ListMoves"><arg name="moves" type="a(uu)" direction="out"/></method>
    <!--
      ListLegalMoves:
      @moves: Rows and columns, in row order.

      The moves that the side to move may make; none unless the game is in progress.
    -->
    <method name="ListLegalMoves"><arg name="moves" type="a(uu)" direction="out"/></method>
    <!--
      GetBoard:
      @moves: From 0 to MoveCount.
      @board: As the property.

      The board after that many moves. Marks can turn over or vanish, so ask, and do not work it
      out from the moves.
    -->
    <method name="GetBoard">
      <arg name="moves" type="u" direction="in"/>
      <arg name="board" type="as" direction="out"/>
    </method>
    <!--
      ListEvaluations:
      @evaluations: One for each move, which is empty where nothing is known.

      What the bots thought of their moves. A JSON record has the same, as `evaluations`.

      - `score` (d): higher is better for the mover, in the bot's own unit
      - `mate` (i): the plies to the mover's win, or if negative to its loss
      - `depth` (u), `nodes`: how far and how much it searched
      - `pv`: the cells of the line that it expected, from this move on
      - `comment`: whatever else it said
    -->
    <method name="ListEvaluations"><arg name="evaluations" type="aa{sv}" direction="out"/></method>
    <!--
      GetRecord:
      @record: See below.

      The game as one dictionary. Ids and sequences are never used twice.

      - always: `id`, `x`, `o`, `rules`, `status`, `winner`, `reason`, `moves`, `rated` (b), `started`, `seed`
      - `sequence`, `ended`: its place among finished games, and when it ended
      - `match`, `number`: its match, and its place there from 1
      - `marks`: `X` or `O` for each move, as in `XOOXX`, unless the sides simply alternated
      - `turn`: as the property, while the game is in progress
      - `opening`: how many moves were given, not chosen; or were set under an opening rule
      - `opener`, `choices`: under such a rule, the name of who set the first stones; and `take-x` or `take-o`, perhaps after `add-two`. `x` and `o` are the sides that were taken. If a forfeit came before that, the opener is `x`
      - `tag`, `undos`, `hints`
      - `detail`: why a bot lost, with the tail of its stderr; or how a game plugin failed
      - `times` (au): each move's milliseconds, unless all were under 1
      - `x-spec`, `o-spec`: what starts a bot again, where its name does not say
    -->
    <method name="GetRecord"><arg name="record" type="a{sv}" direction="out"/></method>
    <!--
      GetOptions:
      @options: Those that NewGame was given, but for `moves`; and always `seed` and `rated`.

      For a game in a match, the rest are in Match.GetOptions.
    -->
    <method name="GetOptions"><arg name="options" type="a{sv}" direction="out"/></method>
    <!--
      Export:
      @format: `json`, `sgf` or `psq`; or `pgn`, which has the players and the result alone.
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
    <!-- Rules: `WxH,k=N`, then any modifiers in alphabetical order; or a game plugin's name, then its options that are not at their defaults. -->
    <property name="Rules" type="s" access="read"/>
    <!-- PlayerX: Who moves first; empty for an open seat. -->
    <property name="PlayerX" type="s" access="read"/>
    <!-- PlayerO: The other player. -->
    <property name="PlayerO" type="s" access="read"/>
    <!-- Status: `waiting`, `in-progress`, `won`, `draw` or `aborted`. -->
    <property name="Status" type="s" access="read"/>
    <!-- Turn: `X` or `O` while the game is in progress; else empty. -->
    <property name="Turn" type="s" access="read"/>
    <!-- TurnStarted: When this turn began, in Unix microseconds; 0 unless the game is in progress. With TimeLeft, it gives a running clock. -->
    <property name="TurnStarted" type="x" access="read"/>
    <!-- Winner: `X`, `O` or empty. -->
    <property name="Winner" type="s" access="read"/>
    <!-- Reason: Empty, `line`, `board-full`, `no-moves`, `count`, `move-limit`, `resigned`, `adjudicated`, `time`, `memory`, `illegal-move`, `foul`, `crash` or `aborted`. -->
    <property name="Reason" type="s" access="read"/>
    <!-- Rows: The board's height. -->
    <property name="Rows" type="u" access="read"/>
    <!-- Columns: The board's width. -->
    <property name="Columns" type="u" access="read"/>
    <!-- BlockSize: The rows and columns of each part of a board that is drawn in parts; else 0, 0. -->
    <property name="BlockSize" type="(uu)" access="read"/>
    <!-- WinLength: Marks in a row that make a line; 0 where that means nothing. -->
    <property name="WinLength" type="u" access="read"/>
    <!-- MoveCount: The moves so far. -->
    <property name="MoveCount" type="u" access="read"/>
    <!-- Board: A string for each row, of `X`, `O` and `.`. -->
    <property name="Board" type="as" access="read"/>
    <!-- WinningLine: Every cell of the lines that ended the game, in row order. -->
    <property name="WinningLine" type="a(uu)" access="read"/>
    <!-- TimeLeft: Milliseconds for `X` and `O`, as of the last move, for each that has a `game-time`. -->
    <property name="TimeLeft" type="a{st}" access="read"/>
  </interface>
</node>
