<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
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

      Goes on with the very same bots. It fails with `BadBot` if an engine has changed. A data
      file that has changed is a warning. If a bot was given by path, only a trusted caller may.
    -->
    <method name="Resume"/>
    <!--
      Extend:
      @games: The new number for each pairing, which must be larger; or 0 for no limit.

      A finished match goes on as if it were resumed, and sends MatchOver again. Any other stays in
      its state. It is for a round robin or a gauntlet. It fails for a shard, for a match that is
      cancelled or has failed, and once an SPRT has its verdict.
    -->
    <method name="Extend"><arg name="games" type="t" direction="in"/></method>
    <!--
      AddPlayer:
      @player: A bot, as for NewMatch.

      Enters a newcomer into a round robin, a gauntlet or a league, unless that has an SPRT or is a
      shard. It is started once first, and if it cannot be, nothing changes. It is last in Players.
      A finished match goes on, and sends MatchOver again. A paused one stays paused.

      The very build of a player that has retired comes back in its old place, with its games. That
      of an active player is refused, unless it has another path or `@name`.
    -->
    <method name="AddPlayer"><arg name="player" type="s" direction="in"/></method>
    <!--
      RetirePlayer:
      @name: One of Players.

      Gives it no more games, in such a match. Those that it has played still count. After this or
      AddPlayer, the games that were under way are dropped.
    -->
    <method name="RetirePlayer"><arg name="name" type="s" direction="in"/></method>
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
      left out, and is never NaN or infinite. So is `elo-error` when every pair scored the same.

      - `format`, and `shard` if it is one
      - `amended` (b), if a player has entered late or retired
      - `rules-hash`: the SHA-256 of the game plugin's file, if the rules are one's
      - `reasons` (a{st}): how many games ended in each way
      - `standings` (aa{sv}), best first: `name`, `wins`, `losses`, `draws`, `forfeits`, `score` (0 to 1), `elo` (against its opponents), `elo-error` (half the 95% interval), `spec`, `hash` (SHA-256 of its file), `mean-time` (d: milliseconds a move), `mean-depth` (d: of the moves that have one)
      - in the standings of a league, or of three or more: `rating` and `rating-error`, as from Manager.Rate, and `group` while there are several. In a Swiss: `points` (d) and `buchholz` (d). `retired` (b) if it has
      - `rounds` (aa{sv}), in a Swiss or a knockout, as far as they are paired: `round` (from 1), `first`, `second` (empty for a bye), the first's `wins`, `losses` and `draws`, and in a knockout `winner` once there is one. A knockout's are in the order of its bracket
      - `pairs` (aa{sv}): `first`, `second`, and for the first `wins`, `losses`, `draws`, `score`, `penta` (at: pairs that scored 0 to 2), `elo`, `elo-error`, `los` (0 to 1)
      - `sprt` (a{sv}), if there is one: `llr`, `lower`, `upper`, `verdict` (`h0`, `h1` or empty), `elo0`, `elo1`, `model`, `path` (a(td): games played and LLR)
      - `parameters` (a{sv}), in a tune: each one's value so far, as x or d
      - `tuning` (a{sv}), in a tune: `paths` (aa{sv}: `name`, `start`, `min`, `max`, `step`, and `path` (a(td): games played and value)); the bot as `tuned` and as `untuned`; and the `options` for a match between those
      - `excluded` (aa{sv}): `name` and `error` for each bot that was left out
      - `distinct`: how many games differ; past 255 it is an estimate, good to about 6%
      - `warnings` (as): reasons to doubt the figures
      - `first-mover`: X's score, from 0 to 1
      - `openings` (aa{sv}): up to ten in which a side has three quarters of the points, the most one-sided first: `number` (from 1), `moves`, `x-wins`, `o-wins`, `draws`, `first-mover`
      - `options` (a{sv}): as from GetOptions, with the defaults that shape the games. It has no `openings` if they are over 64 KiB
      - `opening-count`: how many openings were given, if any
    -->
    <method name="Report"><arg name="report" type="a{sv}" direction="out"/></method>
    <!--
      Summarize:
      @report: As from Report, without `pairs`.

      With ListPairs, the way to read the report of many bots. That of 256 has 32,640 pairs, and as
      one message would hold up the bus.
    -->
    <method name="Summarize"><arg name="report" type="a{sv}" direction="out"/></method>
    <!--
      ListPairs:
      @options: `skip`: how many to leave out; `limit` (100, and at most 1,000).
      @pairs: One page of the report's `pairs`.

      Only an empty page is the end.
    -->
    <method name="ListPairs">
      <arg name="options" type="a{sv}" direction="in"/>
      <arg name="pairs" type="aa{sv}" direction="out"/>
    </method>
    <!--
      ReportFor:
      @player: One of Players.
      @report: As from Report, with that player's `pairs` alone.

      What may be given to that player's author. It has nobody else's spec, error or warning, and a
      name with a path or an `@` key in it loses its folders, options and keys. The `feedback` filter
      of ListGames does the same for games.
    -->
    <method name="ReportFor">
      <arg name="player" type="s" direction="in"/>
      <arg name="report" type="a{sv}" direction="out"/>
    </method>
    <!--
      ListLive:
      @games: In the order of their numbers.

      The games that are being played. They have no id yet, and after a pause are played again.

      - `number`, `x`, `o`, `moves`: as in a game's record
      - `board` (as), `turn`: as a game's properties
      - `thinking`: the milliseconds that this turn has taken so far
      - `time-left` (a{st}): the milliseconds on each side's clock now, if it has a `game-time`
      - `evaluation` (a{sv}): the last move's, as from a game's ListEvaluations
      - `latest-evaluations` (a{sa{sv}}): by side, the last that each has given
    -->
    <method name="ListLive"><arg name="games" type="aa{sv}" direction="out"/></method>
    <!--
      Watch:

      Has Live sent, until this caller calls Unwatch or leaves the bus.
    -->
    <method name="Watch"/>
    <!--
      Unwatch:

      Ends this caller's Watch, if it has one.
    -->
    <method name="Unwatch"/>
    <!--
      GetOptions:
      @options: Those that NewMatch was given, and always `seed` and `rated`.

      With these, NewMatch makes the same match again, unless it has been `amended`.
    -->
    <method name="GetOptions"><arg name="options" type="a{sv}" direction="out"/></method>
    <!--
      AddGames:
      @text: The next games, in whole pairs, as JSON records.

      Gives a paused match games that were played elsewhere. They are checked against its
      schedule, stored all or none, and reach listeners. The last of them finishes the match.
      Only a trusted caller may. If the disk fills while they are being counted, Resume counts the
      rest, and Cancel drops them.
    -->
    <method name="AddGames"><arg name="text" type="s" direction="in"/></method>

    <!--
      Live:
      @game: As from ListLive.

      A game has begun or moved on, and some caller is watching. It comes at most ten times a second
      for a game, and eighty for all matches together, so moves and whole games can go unseen.
    -->
    <signal name="Live"><arg name="game" type="a{sv}"/></signal>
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
    <!-- Total: The games to play; 0 for no limit, as in a league that is not at rest. Tie-breaks raise it. -->
    <property name="Total" type="t" access="read"/>
    <!-- Played: The games that are stored. It is announced at most ten times a second. -->
    <property name="Played" type="t" access="read"/>
    <!-- Players: Their names, in the order of entry. -->
    <property name="Players" type="as" access="read"/>
    <!-- Rules: As a game's. -->
    <property name="Rules" type="s" access="read"/>
    <!-- Error: Why it failed, or paused by itself; else empty. -->
    <property name="Error" type="s" access="read"/>
    <!-- HandedIn: Whether any of its games came from AddGames, and so was not played here. -->
    <property name="HandedIn" type="b" access="read"/>
    <!-- Warnings: Those of the report's warnings that arose in play, such as an engine's ERROR. -->
    <property name="Warnings" type="as" access="read"/>
    <!-- State: `starting`, `running`, `paused`, `finished`, `cancelled` or `failed`. -->
    <property name="State" type="s" access="read"/>
  </interface>
</node>
