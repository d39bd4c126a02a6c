/* A piece is one element of those in rif.h, or any other tag or text. GMarkup parses each such
 * element by itself, so that one with a mistake in it does not end the file. */
#include "records/rif.h"

#include "base/error.h"
#include "base/text.h"
#include "records/dates.h"
#include "records/results.h"

#define MAX_LOOKUPS 2000000
#define MAX_VALUE 1024 /* bytes */
#define ID_ROOM 16     /* characters of a name that are left for a namesake's id */
#define MAX_DEPTH 16
#define RENJU_CATEGORY "1"

static const char *const wanted_elements[] = {"game", "player", "tournament", "rule", NULL};

/* For an excerpt with no table of rules: pro, swap2 and swap. */
static const char *const gomoku_rule_ids[] = {"7", "11", "28", NULL};

typedef struct {
  OxoDraft *draft;
  GString *moves;
} Element;

typedef struct {
  const char **names, **values;
} Attributes;

/* Which of the wanted elements starts here; or NULL. */
static const char *element_at(const char *text)
{
  size_t length = *text == '<' ? strcspn(text + 1, " \t\n/><") : 0;

  for (const char *const *name = wanted_elements; *name != NULL; name++)
    if (length == strlen(*name) && strncmp(text + 1, *name, length) == 0)
      return *name;
  return NULL;
}

/* Just past the tag, the comment or the CDATA that starts here. */
static const char *skip_markup(const char *text)
{
  const char *closing = g_str_has_prefix(text, "<!--")        ? "-->"
                        : g_str_has_prefix(text, "<![CDATA[") ? "]]>"
                                                              : NULL;
  const char *p = closing != NULL ? strstr(text, closing) : text + 1;
  char quote = '\0';

  if (closing != NULL)
    return p != NULL ? p + strlen(closing) : strchr(text, '\0');
  for (; *p != '\0' && *p != '<'; p++) {
    if (*p == '>' && quote == '\0')
      return p + 1;
    if (*p == quote)
      quote = '\0';
    else if (quote == '\0' && (*p == '"' || *p == '\''))
      quote = *p;
  }
  return p;
}

/* An element that lacks its end runs to the start of the next. */
static size_t measure(const char *text)
{
  const char *name = element_at(text), *p;

  if (*text != '<')
    return strcspn(text, "<");
  p = skip_markup(text);
  if (name == NULL || p[-2] == '/')
    return (size_t) (p - text);
  while (*(p = strchrnul(p, '<')) != '\0' && element_at(p) == NULL) {
    bool is_end = p[1] == '/' && g_str_has_prefix(p + 2, name);

    p = skip_markup(p);
    if (is_end)
      break;
  }
  return (size_t) (p - text);
}

/* "" if it is missing. */
static const char *attribute(const Attributes *attributes, const char *name)
{
  for (size_t i = 0; attributes->names[i] != NULL; i++)
    if (g_str_equal(attributes->names[i], name))
      return attributes->values[i];
  return "";
}

static char *key_of(const char *table, const char *id)
{
  return g_strconcat(table, " ", id, NULL);
}

static const char *look_up(const OxoDraft *draft, const char *table, const char *id)
{
  g_autofree char *key = key_of(table, id);

  return g_hash_table_lookup(draft->lookups, key);
}

static bool remember(OxoDraft *draft, const char *table, const char *id, const char *value,
                     GError **error)
{
  if (g_hash_table_size(draft->lookups) >= MAX_LOOKUPS || strlen(id) + strlen(value) > MAX_VALUE)
    return OXO_THROW(error, LIMIT_EXCEEDED, "The tables may have at most %d values, of %d bytes",
                     MAX_LOOKUPS, MAX_VALUE);
  g_hash_table_insert(draft->lookups, key_of(table, id), g_strdup(value));
  return true;
}

/* A copy that can be a name or a tag. */
static char *fit_name(const char *text)
{
  g_autofree char *line = oxo_text_one_line(text, MAX_VALUE);
  glong length = g_utf8_strlen(g_strstrip(line), -1);

  return g_utf8_substring(line, 0, MIN(length, OXO_MAX_NAME - ID_ROOM));
}

/* A later player of the same name gets its id too, so that the two are not rated as one. */
static bool read_player(OxoDraft *draft, const Attributes *attributes, GError **error)
{
  const char *id = attribute(attributes, "id"), *owner;
  g_autofree char *whole =
      g_strjoin(" ", attribute(attributes, "name"), attribute(attributes, "surname"), NULL);
  g_autofree char *name = fit_name(whole);
  g_autofree char *numbered = g_strdup_printf("%s (%s)", name, id);

  owner = look_up(draft, "owner", name);
  if (owner != NULL && !g_str_equal(owner, id))
    return remember(draft, "player", id, numbered, error);
  return remember(draft, "owner", name, id, error) && remember(draft, "player", id, name, error);
}

static bool read_tournament(OxoDraft *draft, const Attributes *attributes, GError **error)
{
  const char *id = attribute(attributes, "id"), *start = attribute(attributes, "start");
  g_autofree char *name = fit_name(attribute(attributes, "name"));
  bool has_start = g_ascii_strtoull(start, NULL, 10) > 0;

  return remember(draft, "tournament", id, name, error) &&
         remember(draft, "date", id, has_start ? start : attribute(attributes, "year"), error);
}

static const char *const *rules_of(const OxoDraft *draft, const char *id)
{
  static const char *const renju[] = {",renju", NULL}, *const gomoku[] = {",exact", NULL};
  static const char *const either[] = {",renju", ",exact", NULL};
  const char *category = look_up(draft, "rule", id);

  if (category != NULL && *category != '\0')
    return g_str_equal(category, RENJU_CATEGORY) ? renju : gomoku;
  return g_strv_contains(gomoku_rule_ids, id) ? gomoku : either;
}

static bool name_player(OxoDraft *draft, OxoMark mark, const char *id, GError **error)
{
  const char *name = look_up(draft, "player", id);
  g_autofree char *stand_in = NULL;

  if ((name == NULL || *name == '\0') && *id != '\0')
    name = stand_in = g_strconcat("Player ", id, NULL);
  return oxo_draft_set_name(draft, mark, name != NULL ? name : "", error);
}

/* It is Black's points. */
static void claim_result(OxoDraft *draft, const char *points)
{
  double number;

  if (oxo_text_parse_number(points, &number) && (number == 0 || number == 1))
    oxo_results_claim(draft, number == 1 ? "1-0" : "0-1");
  else
    oxo_results_claim(draft, points);
}

static bool begin_game(OxoDraft *draft, const Attributes *attributes, GError **error)
{
  const char *tournament = attribute(attributes, "tournament");
  const char *name = look_up(draft, "tournament", tournament);
  const char *date = look_up(draft, "date", tournament);

  if (!oxo_draft_begin_five(draft, NULL, rules_of(draft, attribute(attributes, "rule")), error))
    return false;
  if (name != NULL)
    draft->record.tag = oxo_draft_keep(draft, name);
  if (date != NULL)
    oxo_dates_claim(draft, date);
  claim_result(draft, attribute(attributes, "bresult"));
  return name_player(draft, OXO_MARK_X, attribute(attributes, "black"), error) &&
         name_player(draft, OXO_MARK_O, attribute(attributes, "white"), error);
}

static void on_start(GMarkupParseContext *context, const char *name, const char **names,
                     const char **values, void *data, GError **error)
{
  const Attributes attributes = {.names = names, .values = values};
  Element *element = data;
  unsigned depth = g_slist_length((GSList *) g_markup_parse_context_get_element_stack(context));

  if (depth > MAX_DEPTH)
    oxo_error_set(error, OXO_ERROR_LIMIT_EXCEEDED, "Elements may nest at most %d deep", MAX_DEPTH);
  if (depth > 1)
    return;
  if (g_str_equal(name, "game"))
    begin_game(element->draft, &attributes, error);
  else if (g_str_equal(name, "player"))
    read_player(element->draft, &attributes, error);
  else if (g_str_equal(name, "tournament"))
    read_tournament(element->draft, &attributes, error);
  else
    remember(element->draft, "rule", attribute(&attributes, "id"),
             attribute(&attributes, "category"), error);
}

static void on_text(GMarkupParseContext *context, const char *text, size_t length, void *data,
                    G_GNUC_UNUSED GError **error)
{
  const Element *element = data;

  if (g_strcmp0(g_markup_parse_context_get_element(context), "move") == 0)
    g_string_append_len(element->moves, text, (gssize) length);
}

static bool parse(Element *element, const char *text, GError **error)
{
  static const GMarkupParser parser = {.start_element = on_start, .text = on_text};
  g_autoptr(GMarkupParseContext) context =
      g_markup_parse_context_new(&parser, G_MARKUP_TREAT_CDATA_AS_TEXT, element, NULL);
  g_autoptr(GError) cause = NULL;
  const char *words;

  if (g_markup_parse_context_parse(context, text, -1, &cause) &&
      g_markup_parse_context_end_parse(context, &cause))
    return true;
  if (cause->domain != G_MARKUP_ERROR) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
  }
  /* GMarkup's message starts with a place in the element, which is not its place in the file. */
  words = strstr(cause->message, ": ");
  return OXO_THROW(error, INVALID_ARGS, "This is not valid XML: %s",
                   words != NULL ? words + strlen(": ") : cause->message);
}

static bool read_piece(OxoDraft *draft, const char *text, GError **error)
{
  const char *name = element_at(text);
  g_autoptr(GString) moves = NULL;

  if (g_str_has_prefix(text, "<database") || g_str_has_prefix(text, "</database"))
    draft->awaits_end = text[1] != '/';
  if (name == NULL)
    return true;
  moves = g_string_new(NULL);
  if (!parse(&(Element){.draft = draft, .moves = moves}, text, error))
    return false;
  if (!g_str_equal(name, "game"))
    return true;
  return oxo_draft_play_typed(draft, moves->str, error) && oxo_draft_end(draft, error);
}

const OxoReader oxo_rif_reader = {.measure = measure, .read = read_piece};
