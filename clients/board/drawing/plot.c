#include "board/drawing/plot.h"

#include "board/drawing/paint.h"
#include "common/dict.h"

#include <math.h>

#define MARGIN 10 /* pixels */
#define USUAL_SHARE 0.9
#define MAX_DOTTED 80 /* moves */

static const GdkRGBA colours[] = {{.red = 0.21f, .green = 0.52f, .blue = 0.89f, .alpha = 1},
                                  {.red = 0.9f, .green = 0.38f, .blue = 0, .alpha = 1}};

/* In the mover's view. It is infinite for a forced win, and NaN if there is none. */
static double score_of(GVariant *evaluation)
{
  int32_t mate = dict_integer(evaluation, "mate");

  return mate != 0 ? copysign(INFINITY, mate) : dict_figure(evaluation, "score");
}

bool plot_has_scores(const Session *session)
{
  EACH (evaluation, session->evaluations)
    if (!isnan(score_of(evaluation)))
      return true;
  return false;
}

typedef struct {
  unsigned n_moves;
  double score;
} Point;

static GArray *points_of(const Session *session, char mark)
{
  GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));

  EACH (evaluation, session->evaluations) {
    Point point = {.n_moves = (unsigned) evaluation_index + 1, .score = score_of(evaluation)};

    if (evaluation_index < session->marks->len && session->marks->str[evaluation_index] == mark &&
        !isnan(point.score))
      g_array_append_val(points, point);
  }
  return points;
}

static int compare_sizes(const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Each bot has its own unit, so each line is scaled by the size that most of its scores are within.
 */
static double usual_size(const GArray *points)
{
  g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));

  for (unsigned i = 0; i < points->len; i++) {
    double size = fabs(g_array_index(points, Point, i).score);

    if (isfinite(size) && size > 0)
      g_array_append_val(sizes, size);
  }
  g_array_sort(sizes, compare_sizes);
  return sizes->len > 0 ? g_array_index(sizes, double, (unsigned) (USUAL_SHARE * (sizes->len - 1)))
                        : 1;
}

static double x_of(GtkWidget *area, const Session *session, unsigned n_moves)
{
  return MARGIN +
         (gtk_widget_get_width(area) - 2.0 * MARGIN) * n_moves / MAX(session->moves->len, 1);
}

unsigned plot_moves_at(GtkWidget *area, const Session *session, double x)
{
  double share = (x - MARGIN) / (gtk_widget_get_width(area) - 2.0 * MARGIN);

  return (unsigned) lround(CLAMP(share, 0, 1) * session->moves->len);
}

static void draw_side(cairo_t *cr, GtkWidget *area, const Session *session, char mark)
{
  g_autoptr(GArray) points = points_of(session, mark);
  double middle = gtk_widget_get_height(area) / 2.0, size = usual_size(points);

  gdk_cairo_set_source_rgba(cr, &colours[mark == 'O']);
  for (unsigned i = 0; i < points->len; i++) {
    const Point *point = &g_array_index(points, Point, i);
    double lead = tanh(point->score / size) * (mark == 'X' ? 1 : -1);
    double x = x_of(area, session, point->n_moves), y = middle - lead * (middle - MARGIN);

    cairo_line_to(cr, x, y);
    if (session->moves->len <= MAX_DOTTED) {
      cairo_new_sub_path(cr);
      cairo_arc(cr, x, y, 1, 0, 2 * G_PI);
      cairo_move_to(cr, x, y);
    }
  }
  cairo_set_line_width(cr, 2);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(cr);
}

void plot_draw(cairo_t *cr, GtkWidget *area, const Session *session)
{
  GdkRGBA ink = paint_brush_for(area, 0).ink;
  int height = gtk_widget_get_height(area);

  ink.alpha /= 3;
  gdk_cairo_set_source_rgba(cr, &ink);
  cairo_rectangle(cr, 0, floor(height / 2.0), gtk_widget_get_width(area), 1);
  cairo_rectangle(cr, floor(x_of(area, session, session_moves_shown(session))), 0, 1, height);
  cairo_fill(cr);
  draw_side(cr, area, session, 'X');
  draw_side(cr, area, session, 'O');
}
