#include "bus/reply.h"

#include "base/error.h"

#define OURS "org.oxod.Oxo1.Error."
#define STANDARD "org.freedesktop.DBus.Error."

static const char *const error_names[] = {
    [OXO_ERROR_OFF_BOARD] = OURS "OffBoard",
    [OXO_ERROR_CELL_TAKEN] = OURS "CellTaken",
    [OXO_ERROR_ILLEGAL_MOVE] = OURS "IllegalMove",
    [OXO_ERROR_GAME_OVER] = OURS "GameOver",
    [OXO_ERROR_NOT_YOUR_TURN] = OURS "NotYourTurn",
    [OXO_ERROR_NOTHING_TO_UNDO] = OURS "NothingToUndo",
    [OXO_ERROR_NO_OPEN_SEAT] = OURS "NoOpenSeat",
    [OXO_ERROR_BAD_BOT] = OURS "BadBot",
    [OXO_ERROR_BAD_GAME] = OURS "BadGame",
    [OXO_ERROR_UNSUPPORTED] = OURS "Unsupported",
    [OXO_ERROR_WRONG_STATE] = OURS "WrongState",
    [OXO_ERROR_LIMIT_EXCEEDED] = OURS "LimitExceeded",
    [OXO_ERROR_STORAGE] = OURS "Storage",
    [OXO_ERROR_INVALID_ARGS] = STANDARD "InvalidArgs",
    [OXO_ERROR_ACCESS_DENIED] = STANDARD "AccessDenied",
    [OXO_ERROR_UNKNOWN_OBJECT] = STANDARD "UnknownObject",
    [OXO_ERROR_FAILED] = STANDARD "Failed",
};

void oxo_reply(GDBusMethodInvocation *invocation, const char *format, ...)
{
  GVariant *values = NULL;
  va_list args;

  va_start(args, format);
  if (format != NULL)
    values = g_variant_new_va(format, NULL, &args);
  va_end(args);
  g_dbus_method_invocation_return_value(invocation, values);
}

void oxo_reply_error(GDBusMethodInvocation *invocation, const GError *error)
{
  size_t code = error->domain == OXO_ERROR ? (size_t) error->code : OXO_ERROR_FAILED;
  g_autofree char *message = g_utf8_make_valid(error->message, -1);

  g_assert(code < G_N_ELEMENTS(error_names) && error_names[code] != NULL);
  g_dbus_method_invocation_return_dbus_error(invocation, error_names[code], message);
}

void oxo_reply_when_done(const GError *error, void *invocation)
{
  if (error != NULL)
    oxo_reply_error(invocation, error);
  else
    oxo_reply(invocation, NULL);
}
