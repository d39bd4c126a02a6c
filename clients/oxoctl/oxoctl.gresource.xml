<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/oxod/oxoctl">
    <file alias="report.css">report/report.css</file>
    <file alias="viewer.html">report/viewer.html</file>
    <file alias="viewer.js">report/viewer.js</file>
    <file>books/connect4.txt</file>
    <file>books/gomoku.txt</file>
    <file>books/renju.txt</file>
    <file>books/standard.txt</file>
    <file>templates/bot.c</file>
    <file>templates/engine.py</file>
    <file>templates/game.c</file>
    <file>templates/listener.c</file>
    <file>templates/meson.build.in</file>
  </gresource>
</gresources>
