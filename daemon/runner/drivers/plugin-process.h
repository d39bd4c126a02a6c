/* A plugin's own process, `oxod-runner plugin`: the far end of a process driver. It is sent only
 * each turn's new moves, and keeps a game of its own for the plugin to look at. */
#pragma once

/* Answers frames until its input closes, and returns an exit status. In a sandbox the plugin is at
 * `path`, and not where the bot says; else that is NULL. */
int oxo_plugin_process_main(const char *path);
