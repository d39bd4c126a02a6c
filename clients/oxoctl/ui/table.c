#include "oxoctl/ui/table.h"

#include "common/text.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/style.h"

#define GAP 2

struct Table {
  char *alignment;
  size_t n_columns;
  GPtrArray *cells;
};

Table *table_new(const char *alignment)
{
  Table *table = g_new(Table, 1);

  *table = (Table){
      .alignment = g_strdup(alignment),
      .n_columns = strlen(alignment),
      .cells = g_ptr_array_new_with_free_func(g_free),
  };
  return table;
}

void table_free(Table *table)
{
  g_ptr_array_unref(table->cells);
  g_free(table->alignment);
  g_free(table);
}

void table_cell(Table *table, const char *format, ...)
{
  g_autofree char *raw = NULL;
  va_list args;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);
  g_ptr_array_add(table->cells, text_printable(raw));
}

void table_heading(Table *table, const char *names)
{
  g_auto(GStrv) each = g_strsplit(names, "|", -1);

  for (char **name = each; *name != NULL; name++)
    table_cell(table, "%s", *name);
}

static void format_row(const Table *table, size_t row, const int *widths, GString *line)
{
  g_string_truncate(line, 0);
  for (size_t column = 0; column < table->n_columns; column++) {
    const char *text = table->cells->pdata[row * table->n_columns + column];
    int padding = widths[column] - style_width_of(text);
    int before = table->alignment[column] == 'r' ? padding : 0;

    g_string_append_printf(line, "%*s%s%*s", before, "", text, padding - before + GAP, "");
  }
  g_strchomp(line->str);
}

void table_print(const Table *table, FILE *out)
{
  g_autofree int *widths = g_new0(int, table->n_columns);
  g_autoptr(GString) line = g_string_new(NULL);

  g_assert(table->n_columns > 0 && table->cells->len % table->n_columns == 0);
  for (unsigned i = 0; i < table->cells->len; i++) {
    size_t column = i % table->n_columns;
    int width = style_width_of(table->cells->pdata[i]);

    widths[column] = MAX(widths[column], width);
  }

  for (size_t row = 0; row < table->cells->len / table->n_columns; row++) {
    format_row(table, row, widths, line);
    if (row == 0)
      style_set(out, STYLE_BOLD);
    print_to(out, "%s", line->str);
    if (row == 0)
      style_set(out, STYLE_PLAIN);
    print_to(out, "\n");
  }
}
