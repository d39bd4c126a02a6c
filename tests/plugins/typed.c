/* A bot that has a GObject type. One process can register that only once. */
#include <glib-object.h>
#include <oxo/strategy.h>

G_DECLARE_FINAL_TYPE(TypedBrain, typed_brain, TYPED, BRAIN, GObject)

struct _TypedBrain {
  GObject parent;
};

G_DEFINE_TYPE(TypedBrain, typed_brain, G_TYPE_OBJECT)

static void typed_brain_class_init(TypedBrainClass *class)
{
}

static void typed_brain_init(TypedBrain *brain)
{
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  g_autoptr(TypedBrain) brain = g_object_new(typed_brain_get_type(), NULL);

  answer->move = turn->legal[0];
  return brain != NULL;
}

OXO_STRATEGY(.name = "typed", .choose = choose);
