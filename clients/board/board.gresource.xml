<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/oxod/Board">
    <file>style.css</file>
    <file>ui/chat.ui</file>
    <file>ui/game-page.ui</file>
    <file alias="gtk/help-overlay.ui">ui/help-overlay.ui</file>
    <file>ui/list-page.ui</file>
    <file>ui/match-page.ui</file>
    <file>ui/move-list.ui</file>
    <file>ui/new-game.ui</file>
    <file>ui/new-match.ui</file>
    <file>ui/preferences.ui</file>
    <file>ui/scores-page.ui</file>
    <file>ui/window.ui</file>
    <file alias="icons/scalable/apps/org.oxod.Board.svg">org.oxod.Board.svg</file>
  </gresource>
</gresources>
