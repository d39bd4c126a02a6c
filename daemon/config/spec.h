/* A spec: a player as a caller wrote it. It is "alice" for a person, "bot:mcts,playouts=2000" for a
 * plugin, "engine:/path,@nodes=1000" for an engine, and empty for an open seat.
 *
 * After the bot's name or path come options, parted by commas; two commas stand for one. Options
 * that start with '@' are for the host, and are called keys. The rest go to the bot. Nothing has
 * been looked up for a spec: that is the lineup's job, which also makes its files' paths absolute.
 */
#pragma once

#include "rules/clock.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define OXO_MAX_TIME UINT64_C(2000000000)  /* milliseconds; engines read times as 32-bit numbers */
#define OXO_MAX_MEMORY (UINT64_C(1) << 24) /* MiB */

typedef enum {
  OXO_PLAYER_OPEN,
  OXO_PLAYER_PERSON,
  OXO_PLAYER_BOT,
  OXO_PLAYER_ENGINE,
} OxoPlayerKind;

/* What an engine speaks. */
typedef enum {
  OXO_PROTOCOL_GOMOCUP,
  OXO_PROTOCOL_CODINGAME,
} OxoProtocol;

/* How far a bot is kept from its runner. Each is stricter than the one before. */
typedef enum {
  OXO_ISOLATION_SHARED,
  OXO_ISOLATION_PROCESS,
  OXO_ISOLATION_SANDBOX,
} OxoIsolation;

extern const char *const oxo_isolations[]; /* their names; NULL follows the last */

/* The numeric keys that start with '@'. */
typedef enum {
  OXO_LIMIT_MOVE_TIME,
  OXO_LIMIT_GAME_TIME,
  OXO_LIMIT_INCREMENT,
  OXO_LIMIT_MEMORY,
  OXO_LIMIT_NODES,
  OXO_LIMIT_THREADS,
  OXO_N_LIMITS,
} OxoLimit;

#define OXO_UNSET UINT64_MAX

/* Each array's `pdata` is NULL, or ends with a NULL. */
typedef struct {
  OxoPlayerKind kind;
  char *target;       /* a person's name, or a bot's name or path */
  GPtrArray *options; /* the bot's own, as "key=value", in the order given */
  GPtrArray *keys;    /* the host's, likewise, as they were written */

  uint64_t limits[OXO_N_LIMITS]; /* or OXO_UNSET */
  const char *alias;             /* @name; these are NULL if not given */
  const char *dir, *data;
  const char *transcript;
  GPtrArray *args;
  GPtrArray *variables; /* @env, each as "NAME=VALUE" */
  OxoProtocol protocol;
  bool oxo;
  bool has_isolation;
  OxoIsolation isolation;
} OxoSpec;

OxoSpec *oxo_spec_parse(const char *text, GError **error);
void oxo_spec_free(OxoSpec *spec);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoSpec, oxo_spec_free)

/* Finds the files of a plugin's options, as config/option-files.h does, and gives the spec their
 * absolute paths. Returns those, as an array whose `pdata` is NULL or ends with a NULL.
 *
 * A @dir that files were looked for in is dropped. It is most often just where the command was
 * typed, which a league must not copy, nor a sandbox show. */
GPtrArray *oxo_spec_find_files(OxoSpec *spec, GVariant *declared, const char *plugin,
                               GError **error);

/* The kind that a text's prefix gives, without reading the rest. */
OxoPlayerKind oxo_spec_kind(const char *text);

/* Text that parses to this bot, with another target. */
char *oxo_spec_format(const OxoSpec *spec, const char *target);

/* The same with its own target, without its @name, and with other options. */
char *oxo_spec_format_unnamed(const OxoSpec *spec, char **options);

/* Adds a target or an option to such a text, with each of its commas doubled. */
void oxo_spec_append_part(GString *text, const char *part);

/* A bot's name, given its plugin's name or file stem and the options worth showing. */
char *oxo_spec_name(const OxoSpec *spec, const char *stem, const GPtrArray *options);

/* A game's own clocks, with the spec's keys laid over them. */
OxoTimeControl oxo_spec_control(const OxoSpec *spec, OxoTimeControl control);

/* Whether it names a file, or a program's arguments or variables, which only a trusted caller may.
 */
bool oxo_spec_needs_trust(const OxoSpec *spec);

static inline uint64_t oxo_spec_limit(const OxoSpec *spec, OxoLimit limit, uint64_t fallback)
{
  return spec->limits[limit] != OXO_UNSET ? spec->limits[limit] : fallback;
}

static inline bool oxo_spec_is_bot(const OxoSpec *spec)
{
  return spec->kind >= OXO_PLAYER_BOT;
}

static inline bool oxo_spec_names_a_bot(const char *text)
{
  return oxo_spec_kind(text) >= OXO_PLAYER_BOT;
}

/* A quick look at a text. False only if it names no engine, and needs no trust. */
static inline bool oxo_spec_may_name_a_program(const char *text)
{
  return oxo_spec_kind(text) == OXO_PLAYER_ENGINE || strpbrk(text, "/@") != NULL;
}

static inline bool oxo_spec_has_path(const OxoSpec *spec)
{
  return oxo_spec_is_bot(spec) && spec->target[0] == '/';
}
