#include "protocol/bot.h"

#include <sys/stat.h>

static const char *or_empty(const char *text)
{
  return text != NULL ? text : "";
}

static uint64_t limit_or(const OxoSpec *spec, OxoLimit limit, uint64_t fallback)
{
  return spec->limits[limit] != OXO_UNSET ? spec->limits[limit] : fallback;
}

OxoTimeControl oxo_control_for(OxoTimeControl control, const OxoSpec *spec)
{
  control.move_time = limit_or(spec, OXO_LIMIT_MOVE_TIME, control.move_time);
  control.game_time = limit_or(spec, OXO_LIMIT_GAME_TIME, control.game_time);
  control.increment = limit_or(spec, OXO_LIMIT_INCREMENT, control.increment);
  return control;
}

static GVariant *pack_list(const GPtrArray *list, const char **fallback)
{
  if (list != NULL)
    return g_variant_new_strv((const char **) list->pdata, list->len);
  return g_variant_new_strv(fallback, fallback != NULL ? -1 : 0);
}

OxoBot *oxo_bot_new(const OxoBot *model, const OxoSpec *spec)
{
  g_autoptr(GVariant) packed = NULL;
  OxoBot bot = *model;

  if (spec != NULL) {
    bot.kind = spec->kind;
    bot.control = oxo_control_for(bot.control, spec);
    bot.memory = limit_or(spec, OXO_LIMIT_MEMORY, bot.memory);
    bot.nodes = limit_or(spec, OXO_LIMIT_NODES, bot.nodes);
    bot.threads = (uint32_t) limit_or(spec, OXO_LIMIT_THREADS, bot.threads);
    bot.dir = spec->dir;
    bot.transcript = spec->transcript;
    bot.oxo = spec->oxo;
  }
  packed = g_variant_ref_sink(g_variant_new(
      "(uusssss@as@as@as@aay(tttt)tttubbb)", bot.kind, bot.isolation, or_empty(bot.name), bot.path,
      or_empty(bot.stamp), or_empty(bot.dir), or_empty(bot.transcript),
      pack_list(spec != NULL ? spec->options : NULL, bot.options),
      pack_list(spec != NULL ? spec->args : NULL, bot.args),
      pack_list(spec != NULL ? spec->variables : NULL, bot.variables),
      g_variant_new_bytestring_array(bot.environment, bot.environment != NULL ? -1 : 0),
      bot.control.move_time, bot.control.game_time, bot.control.increment, bot.control.margin,
      bot.start_time, bot.memory, bot.nodes, MAX(bot.threads, 1), bot.oxo, bot.analysis,
      bot.in_match));
  return oxo_bot_unpack(packed);
}

OxoBot *oxo_bot_unpack(GVariant *packed)
{
  OxoBot *bot = g_atomic_rc_box_new0(OxoBot);
  gboolean oxo, analysis, in_match;

  /* Once it is serialised, the strings that are borrowed from it cannot move. */
  g_variant_get_data(packed);
  bot->packed = g_variant_ref(packed);
  g_variant_get(packed, "(uu&s&s&s&s&s^a&s^a&s^a&s^a&ay(tttt)tttubbb)", &bot->kind, &bot->isolation,
                &bot->name, &bot->path, &bot->stamp, &bot->dir, &bot->transcript, &bot->options,
                &bot->args, &bot->variables, &bot->environment, &bot->control.move_time,
                &bot->control.game_time, &bot->control.increment, &bot->control.margin,
                &bot->start_time, &bot->memory, &bot->nodes, &bot->threads, &oxo, &analysis,
                &in_match);
  bot->oxo = oxo;
  bot->analysis = analysis;
  bot->in_match = in_match;
  return bot;
}

OxoBot *oxo_bot_ref(OxoBot *bot)
{
  return g_atomic_rc_box_acquire(bot);
}

static void clear_bot(void *data)
{
  OxoBot *bot = data;

  g_free(bot->options);
  g_free(bot->args);
  g_free(bot->variables);
  g_free(bot->environment);
  g_variant_unref(bot->packed);
}

void oxo_bot_unref(OxoBot *bot)
{
  g_atomic_rc_box_release_full(bot, clear_bot);
}

char *oxo_file_stamp(const char *path)
{
  struct stat info;

  if (stat(path, &info) != 0)
    return NULL;
  return g_strdup_printf("%ju:%jd:%jd.%09ld:%o", (uintmax_t) info.st_ino, (intmax_t) info.st_size,
                         (intmax_t) info.st_mtim.tv_sec, info.st_mtim.tv_nsec, info.st_mode);
}
