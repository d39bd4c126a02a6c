<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.oxod.Board</id>
  <name>Oxo Board</name>
  <summary>Play tic-tac-toe, connect four and gomoku</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Play a friend, or a bot at one of five levels, on any board. Join or watch the games of
      other programs, step through finished ones, and see the scoreboard.
    </p>
  </description>
  <launchable type="desktop-id">org.oxod.Board.desktop</launchable>
  <provides><binary>oxo-board</binary></provides>
  <content_rating type="oars-1.1"/>
</component>
