<!DOCTYPE node PUBLIC "-//freedesktop//DTD D-BUS Object Introspection 1.0//EN"
  "http://www.freedesktop.org/standards/dbus/1.0/introspect.dtd">
<node>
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
      PlayCell:
      @cell: Such as `b2`; or with gravity a column, as `d` or `4`.
      @status: The status after this move.

      As Game.PlayCell, for this side.
    -->
    <method name="PlayCell">
      <arg name="cell" type="s" direction="in"/>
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
</node>
