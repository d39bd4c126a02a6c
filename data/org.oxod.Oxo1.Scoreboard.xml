<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
  <!--
    org.oxod.Oxo1.Scoreboard:
    @short_description: Wins, losses, draws and ratings

    At `/org/oxod/Oxo1/scoreboard`, from the `scoreboard` plugin. It counts rated games that were
    not aborted. Empty rules mean all of them, and any spelling of the rules works. An answer
    includes every result that was stored before the call. If no player of a name has a score and
    a bot or an engine does, that one is meant: `greedy` stands for `bot:greedy`.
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

      One page of players, the best rated first. Ratings are fitted to all the games at once, and
      their mean is 0. Later pages come from the same fit as the first, if one connection asks
      for each within a minute of the last, and fewer than eight others are reading too.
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
