/* oxo-board under Xvfb. A test reads it as a screen reader does, and works it with real clicks and
 * keys.
 *
 * A `pattern` is a glob for a widget's accessible name. All of it is about the window in use, which
 * is the newest unless screen_use() says otherwise. */
#pragma once

#include "rig.h"

#define NEWEST (-1)

/* A test with a daemon and an X server. It fails if the app ends by itself, or warns. */
void add_screen_test(const char *name, GTestFunc func);

/* `arguments` are for a shell. The user is ann, and has the friend bo. */
void screen_start_app(const char *arguments);
void screen_stop_app(void);

/* Starts the app on a game that the user may play. */
void screen_start_on(const char *game);

/* Waits until there are just so many windows, and uses one of them, by its place from 0. */
void screen_use(unsigned n_windows, int place);

bool screen_shows(const char *pattern);
#define assert_comes_to_show(pattern) (rig_note_place(G_STRLOC), screen_await(pattern))
void screen_await(const char *pattern);

void screen_click(const char *pattern);
void screen_click_cell(const char *cell);
void screen_press(const char *keys); /* as xdotool names them, with spaces between */
void screen_type(const char *words);
void screen_resize(int width, int height);

int screen_width_of(const char *pattern);

/* Runs a shell command on the display. */
const char *screen_shell(const char *command);

#define assert_moves_come_to_be(game, wanted)                                                      \
  UNTIL(g_pattern_match_simple(wanted, field(call(game, "Game.GetRecord", ""), "moves")))
