#include "bench.h"

void figure(const char *name, const char *aim, const char *format, ...)
{
  g_autofree char *value = NULL;
  va_list args;

  va_start(args, format);
  value = g_strdup_vprintf(format, args);
  va_end(args);
  printf("  %-46s %s%s%s%s\n", name, value, *aim != '\0' ? "  (aim: " : "", aim,
         *aim != '\0' ? ")" : "");
  (void) fflush(stdout);
}

static int compare(const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

double percentile(GArray *samples, double share)
{
  g_array_sort(samples, compare);
  return g_array_index(samples, double, (unsigned) (share * (samples->len - 1)));
}

int main(int argc, char **argv)
{
  static const struct {
    const char *name;
    void (*run)(const Peers *peers);
  } all[] = {{"rules", bench_rules},   {"games", bench_games},     {"solver", bench_solver},
             {"play", bench_play},     {"matches", bench_matches}, {"scale", bench_scale},
             {"tables", bench_tables}, {"latency", bench_latency}, {"faults", bench_faults},
             {"waits", bench_waits},   {"export", bench_export},   {"watch", bench_watch},
             {"page", bench_page},     {"events", bench_events},   {"engine", bench_engine},
             {"import", bench_import}, {"app", bench_app}};
  static Peers peers;
  const GOptionEntry entries[] = {
      {"c-gomoku-cli", 0, 0, G_OPTION_ARG_FILENAME, &peers.c_gomoku_cli,
       "Compare matches with this program", "PATH"},
      {"engine", 0, 0, G_OPTION_ARG_FILENAME, &peers.engine,
       "A real engine for that, which knows INFO max_node", "PATH"},
      {"connect4", 0, 0, G_OPTION_ARG_FILENAME, &peers.connect4,
       "Compare with Pascal Pons's c4solver", "PATH"},
      {"positions", 0, 0, G_OPTION_ARG_FILENAME, &peers.positions, "A folder of his test sets",
       "PATH"},
      {"earlier", 0, 0, G_OPTION_ARG_FILENAME, &peers.earlier,
       "Compare with the oxod in this build folder", "PATH"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(
      "[rules|games|solver|play|matches|scale|tables|latency|faults|waits|export|watch|page|"
      "events|engine|import|app...]");
  char **paths[] = {&peers.c_gomoku_cli, &peers.engine, &peers.connect4, &peers.positions,
                    &peers.earlier};
  g_autoptr(GError) error = NULL;

  if (argc == 2 && g_str_equal(argv[1], "--bare"))
    return bare_service();
  g_option_context_add_main_entries(context, entries, NULL);
  if (!g_option_context_parse(context, &argc, &argv, &error)) {
    g_printerr("%s\n", error->message);
    return 2;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
    if (*paths[i] != NULL)
      *paths[i] = g_canonicalize_filename(*paths[i], NULL);
  rig_init(&(int){1}, &(char **){(char *[]){argv[0], NULL}});
  for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
    if (argc > 1 && !g_strv_contains((const char *const *) argv + 1, all[i].name))
      continue;
    printf("%s\n", all[i].name);
    rig_up();
    rig_go_deaf();
    all[i].run(&peers);
    rig_down();
  }
  return 0;
}
