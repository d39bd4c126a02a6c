/* Each benchmark prints its figures beside the aim for them. None asserts a time. */
#pragma once

#include "rig.h"

#include <stdio.h>

typedef struct {
  char *c_gomoku_cli, *engine, *connect4, *positions, *earlier; /* each a path, or NULL */
} Peers;

static inline double seconds_since(int64_t start)
{
  return (double) (g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

void figure(const char *name, const char *aim, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Sorts an array of double. */
double percentile(GArray *samples, double share);

/* Until the scoreboard and the logger hold every game. */
void await_listeners(void);

void bench_rules(const Peers *peers);
void bench_games(const Peers *peers);
void bench_solver(const Peers *peers);
void bench_play(const Peers *peers);
void bench_matches(const Peers *peers);
void bench_engine(const Peers *peers);
void bench_scale(const Peers *peers);
void bench_latency(const Peers *peers);
void bench_tables(const Peers *peers);
void bench_faults(const Peers *peers);
void bench_waits(const Peers *peers);
void bench_import(const Peers *peers);
void bench_export(const Peers *peers);
void bench_watch(const Peers *peers);
void bench_page(const Peers *peers);
void bench_events(const Peers *peers);
void bench_app(const Peers *peers);

/* The main function of the bare service that Play is measured against. */
int bare_service(void);
