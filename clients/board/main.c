#include "board/application.h"
#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

int main(int argc, char **argv)
{
  g_autoptr(GApplication) application = NULL;

  (void) setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, OXO_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
  g_set_application_name(_("Oxo Board"));

  application = application_new();
  return application != NULL ? g_application_run(application, argc, argv) : EXIT_FAILURE;
}
