/* What all plugins share. Include <oxo/strategy.h>, <oxo/listener.h> or <oxo/rules.h>.
 *
 * A plugin exports one const descriptor, `oxo_plugin`, and links to nothing of oxod's.
 * A struct with a `size` grows only at its end, so a plugin runs on every later host.
 * To use a member that older hosts lack, test it with OXO_HAS() first. */
#ifndef OXO_PLUGIN_H
#define OXO_PLUGIN_H

#include <oxo/game.h>

#include <stdarg.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#define OXO_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define OXO_EXPORT __attribute__((visibility("default")))
#endif

#define OXO_ABI_VERSION 1u

#define OXO_HAS(pointer, Type, member)                                                             \
  ((pointer)->size >= offsetof(Type, member) + sizeof((pointer)->member))

typedef enum OxoKind {
  OXO_KIND_STRATEGY = 1,
  OXO_KIND_LISTENER,
  OXO_KIND_GAME
} OxoKind;

/* The start of every descriptor. OXO_STRATEGY(), OXO_LISTENER() and OXO_GAME() fill it in. */
typedef struct OxoHeader {
  uint32_t abi_version;
  uint32_t size; /* of the whole descriptor */
  OxoKind kind;
  uint32_t option_size; /* sizeof(OxoOption), as the plugin was built */
} OxoHeader;

typedef enum OxoOptionType {
  OXO_OPTION_INTEGER,
  OXO_OPTION_NUMBER,
  OXO_OPTION_BOOLEAN,
  OXO_OPTION_TEXT,
  /* A file that a bot or a listener reads, such as its weights. The value's `text` is the absolute
   * path of a file that is there, also in the sandbox; or empty for none. A relative default is
   * found beside the plugin, and is installed with it. */
  OXO_OPTION_PATH
} OxoOptionType;

/* An option that a plugin takes. A list of them ends with one that has no name.
 * The host checks what the user gave, so a plugin sees only good values. */
typedef struct OxoOption {
  const char *name; /* letters, digits, '-' and '_' */
  OxoOptionType type;
  const char *fallback; /* the default, as a user would type it; NULL is 0, false or empty */
  double min, max;      /* for an integer or a number; both 0 for any value */
  const char *help;
} OxoOption;

/* An option's value. They come as an array, in the order of the declarations. */
typedef struct OxoValue {
  int64_t integer; /* an integer, or a boolean as 0 or 1 */
  double number;   /* a number or an integer */
  const char *text;
} OxoValue;

/* Where a callback that returns false says why. */
typedef struct OxoError {
  char message[512];
} OxoError;

/* For `return oxo_fail(error, "cannot read %s", path);` */
__attribute__((format(printf, 2, 3))) static inline bool oxo_fail(OxoError *error,
                                                                  const char *format, ...)
{
  va_list args;

  va_start(args, format);
  (void) vsnprintf(error->message, sizeof error->message, format, args);
  va_end(args);
  return false;
}

#ifdef __cplusplus
}
#endif

#endif
