<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.oxod.Board</id>
  <name>Oxo Board</name>
  <summary>Play tic-tac-toe, connect four and gomoku</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Play a friend, or the computer at one of five levels, on any board. Open games from files and
      step through them, see what the bots thought, and watch matches between bots as they are played.
    </p>
  </description>
  <launchable type="desktop-id">org.oxod.Board.desktop</launchable>
  <provides><binary>oxo-board</binary></provides>
  <content_rating type="oars-1.1"/>
</component>
