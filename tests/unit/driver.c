/* The far end of a process driver, given frames that no runner would send. */
#include "base/error.h"
#include "protocol/messages.h"
#include "runner/drivers/plugin-process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

/* A file in memory, kept clear of the descriptors that the far end uses. */
static int new_file(void)
{
  int low = memfd_create("frames", 0), high = fcntl(low, F_DUPFD, OXO_PLUGIN_OUTPUT_FD + 1);

  close(low);
  return high;
}

static void answer_short_turn(void)
{
  g_autofree char *path =
      g_test_build_filename(G_TEST_BUILT, "..", "..", "plugins", "random.so", NULL);
  g_autoptr(OxoBot) bot = oxo_bot_new(&(OxoBot){.kind = OXO_PLAYER_BOT, .path = path}, NULL);
  g_autoptr(GByteArray) frames = g_byte_array_new();
  int input = new_file(), output = new_file();
  g_autoptr(GError) error = NULL;
  g_auto(OxoInbox) inbox = {0};
  OxoFrame frame;

  oxo_message_add_probe(frames, bot, "3x3", OXO_DEPTH_OPEN);
  oxo_frame_add(frames, OXO_FRAME_TURN, "cut", 3, NULL, 0);
  oxo_frames_flush(frames, input);
  lseek(input, 0, SEEK_SET);
  dup2(input, OXO_PLUGIN_INPUT_FD);
  dup2(output, OXO_PLUGIN_OUTPUT_FD);
  g_assert_cmpint(oxo_plugin_process_main(NULL), ==, EXIT_SUCCESS);

  lseek(output, 0, SEEK_SET);
  g_assert_true(oxo_frame_receive(&inbox, output, &frame));
  g_assert_cmpuint(frame.type, ==, OXO_FRAME_PROFILE);
  g_assert_true(oxo_frame_receive(&inbox, output, &frame));
  error = oxo_message_read_error(&frame);
  g_assert_error(error, OXO_ERROR, OXO_ERROR_FAILED);
  g_assert_cmpstr(error->message, ==, "A turn is cut short");
}

/* In a process of its own, since it takes over two descriptors. So its assertions may be fatal. */
static void test_a_turn_shorter_than_its_header_is_refused(void)
{
  if (g_test_subprocess()) {
    answer_short_turn();
    return;
  }
  g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed();
}

int main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/driver/a-turn-shorter-than-its-header-is-refused",
                  test_a_turn_shorter_than_its_header_is_refused);
  return g_test_run();
}
