/* Starts a game or joins one, and notes the user's right to it. */
#pragma once

#include "board/model/calls.h"

typedef struct Starter Starter;

/* `game` is the path of one that is now the user's. */
typedef void (*StarterFunc)(void *data, const char *game);

/* Neither callback comes after starter_free(). While one request is under way, others are ignored.
 */
Starter *starter_new(void *data, StarterFunc on_started, CallsErrorFunc on_error);
void starter_free(Starter *starter);

/* Floating `options` are consumed. */
void starter_start(Starter *starter, const char *x, const char *o, const char *rules,
                   GVariant *options);

/* A game with two open seats, of which `name` takes the first. With seats, its players can chat. */
void starter_open(Starter *starter, const char *name, const char *rules, GVariant *options);

/* Under the user's name; or if that is in the game already, the friend's. */
void starter_join(Starter *starter, const char *game);
void starter_join_as(Starter *starter, const char *game, const char *name);
