/* A player whose name starts with one of these prefixes is a bot. Any other is a person. */
#pragma once

#define BOT_PLUGIN_PREFIX "bot:"
#define BOT_ENGINE_PREFIX "engine:"

/* The prefix that a player's name or spec starts with; or NULL for a person. */
const char *bot_prefix(const char *player);

/* The prefix for a `kind` from ListPlugins; or NULL if that kind does not play. */
const char *bot_prefix_of_kind(const char *kind);
