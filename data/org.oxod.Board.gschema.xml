<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="oxod">
  <schema id="org.oxod.Board" path="/org/oxod/Board/">
    <key name="name" type="s">
      <default>""</default>
      <summary>The name that you play under; empty for your user name</summary>
    </key>
    <key name="friend-name" type="s">
      <default>""</default>
      <summary>The name of a friend at the same computer</summary>
    </key>
    <key name="show-coordinates" type="b">
      <default>true</default>
      <summary>Whether the board has letters and numbers along its edges</summary>
    </key>
    <key name="rules" type="s">
      <default>"3x3,k=3"</default>
      <summary>The rules of the last new game or match</summary>
    </key>
    <key name="opponent" type="s">
      <default>"computer"</default>
      <summary>The last opponent: computer, friend, anyone, or a bot’s name</summary>
    </key>
    <key name="level" type="i">
      <range min="1" max="5"/>
      <default>3</default>
      <summary>The computer’s level</summary>
    </key>
    <key name="moves-first" type="b">
      <default>true</default>
      <summary>Whether you move first</summary>
    </key>
    <key name="minutes" type="i">
      <range min="0" max="600"/>
      <default>0</default>
      <summary>Minutes on each clock; 0 for none</summary>
    </key>
    <key name="window-width" type="i">
      <default>860</default>
      <summary>The window’s width</summary>
    </key>
    <key name="window-height" type="i">
      <default>680</default>
      <summary>The window’s height</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
  </schema>
</schemalist>
