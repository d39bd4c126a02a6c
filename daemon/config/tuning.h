/* What a tune changes in its bot. The option `param` lists them, parted by spaces, each as
 * NAME=START:MIN:MAX, perhaps with :STEP. A plugin's option may be given by its NAME alone. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OXO_MAX_PARAMETERS 256
#define OXO_MAX_PARAMETER_TEXT 32768 /* bytes, for them all */

typedef struct {
  char *name;
  double start, min, max;
  double step;   /* how far to each side of its value it is tried, at the end of the tune */
  bool is_whole; /* START, MIN and MAX were written as whole numbers */
} OxoParameter;

/* An array of OxoParameter. Each must have its numbers. */
GArray *oxo_parameters_parse(const char *text, GError **error);

/* The same text with all the numbers, and with the names and types of a plugin's options.
 * `declared` is as in plugin-options.h, and NULL for an engine. `given` are the bot's options. */
char *oxo_parameters_complete(const char *text, GVariant *declared, const GPtrArray *given,
                              GError **error);

/* To a thousandth of its step or finer; or to a whole number, if it is such. */
double oxo_parameter_round(const OxoParameter *parameter, double value);

/* A bot's `options`, which may be NULL, with these rounded values in place of any that it has. */
char **oxo_parameters_lay_over(const GArray *parameters, const double *values,
                               const char *const *options);
