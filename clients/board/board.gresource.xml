<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/oxod/Board">
    <file>list.ui</file>
    <file>new-game.ui</file>
    <file>style.css</file>
    <file>window.ui</file>
    <file alias="icons/scalable/apps/org.oxod.Board.svg">org.oxod.Board.svg</file>
  </gresource>
</gresources>
