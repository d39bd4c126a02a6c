/* It speaks the DevTools protocol on two pipes, so no port is opened. A message there is JSON, and
 * ends with a zero byte. */
#include "browser.h"

#include <json-glib/json-glib.h>
#include <stdio.h>

/* Chromium reads descriptor 3, and writes 4. As root it starts only without its own sandbox. */
#define START                                                                                      \
  "exec \"${CHROMIUM:-chromium}\" --headless --disable-gpu --disable-quic --no-first-run"          \
  " --disable-background-networking --disable-component-update --disable-sync"                     \
  " --user-data-dir=profile $( ((EUID)) || echo --no-sandbox) --remote-debugging-pipe"             \
  " 3< requests 4>&1 > browser.log 2>&1"

static struct {
  GSubprocess *process;
  FILE *requests;
  GDataInputStream *replies;
  const char *session; /* with the page; NULL until there is one */
  int64_t last_id;
  bool has_loaded;
  const char *trouble;
} browser;

static const char *quote(const char *string)
{
  g_autoptr(JsonNode) node = json_node_init_string(json_node_alloc(), string);
  g_autofree char *quoted = json_to_string(node, FALSE);

  return text("%s", quoted);
}

static void note_event(const char *method, const char *message)
{
  bool is_request = g_str_equal(method, "Network.requestWillBeSent");

  if (g_str_equal(method, "Page.loadEventFired"))
    browser.has_loaded = true;
  else if (g_str_equal(method, "Runtime.exceptionThrown") ||
           g_str_equal(method, "Log.entryAdded") ||
           (is_request && strstr(message, "\"request\":{\"url\":\"file:") == NULL))
    browser.trouble = text("%s%s\n", browser.trouble, message);
}

/* The next message, as an a{sv}. */
static GVariant *receive(void)
{
  g_autofree char *json = g_data_input_stream_read_upto(browser.replies, "", 1, NULL, NULL, NULL);
  GVariant *message;

  if (json == NULL)
    FAIL("wanted a message from Chromium, which has ended with\n%.3000s", slurp("browser.log"));
  g_data_input_stream_read_byte(browser.replies, NULL, NULL);
  message = keep(g_variant_ref_sink(json_gvariant_deserialize_data(json, -1, NULL, NULL)));
  note_event(field(message, "method"), json);
  return message;
}

/* `parameters` are the members of a JSON object. Returns the result. */
static GVariant *ask(const char *method, const char *parameters)
{
  const char *session =
      browser.session != NULL ? text(",\"sessionId\":\"%s\"", browser.session) : "";
  const char *id = text("%" G_GINT64_FORMAT, ++browser.last_id);
  GVariant *reply;

  (void) fprintf(browser.requests, "{\"id\":%s,\"method\":\"%s\",\"params\":{%s}%s}%c", id, method,
                 parameters, session, '\0');
  g_assert_no_errno(fflush(browser.requests));
  do
    reply = receive();
  while (!g_str_equal(field(reply, "id"), id));
  return entry(reply, "result");
}

static void start(void)
{
  shell(0, "mkfifo requests");
  browser.process = spawn_shell(START);
  browser.replies = g_data_input_stream_new(g_subprocess_get_stdout_pipe(browser.process));
  browser.requests = fopen("requests", "we");
  g_assert_nonnull(browser.requests);
  browser.trouble = "";
}

void browser_open(const char *file, unsigned width)
{
  static const char *const domains[] = {"Page", "Runtime", "Log", "Network"};
  const char *target;

  start();
  target = field(ask("Target.createTarget", "\"url\":\"about:blank\""), "targetId");
  browser.session =
      field(ask("Target.attachToTarget", text("\"targetId\":\"%s\",\"flatten\":true", target)),
            "sessionId");
  for (size_t i = 0; i < G_N_ELEMENTS(domains); i++)
    ask(text("%s.enable", domains[i]), "");
  ask("Emulation.setDeviceMetricsOverride",
      text("\"width\":%u,\"height\":800,\"deviceScaleFactor\":1,\"mobile\":false", width));

  browser.has_loaded = false;
  ask("Page.navigate", text("\"url\":%s", quote(text("file://%s/%s", rig.folder, file))));
  while (!browser.has_loaded)
    receive();
}

/* It ends by itself once its requests do. */
void browser_close(void)
{
  g_assert_no_errno(fclose(browser.requests));
  g_subprocess_wait(browser.process, NULL, NULL);
  g_clear_object(&browser.replies);
  g_clear_object(&browser.process);
}

const char *browser_evaluate(const char *expression)
{
  GVariant *reply =
      ask("Runtime.evaluate", text("\"expression\":%s", quote(text("String(%s)", expression))));

  if (value_of(reply, "exceptionDetails") != NULL)
    FAIL("wanted a value of %s, and got %s", expression, show(reply));
  return field(entry(reply, "result"), "value");
}

const char *browser_text(const char *selector)
{
  return browser_evaluate(text("document.querySelector(`%s`).textContent", selector));
}

unsigned browser_count(const char *selector)
{
  return (unsigned) g_ascii_strtoull(
      browser_evaluate(text("document.querySelectorAll(`%s`).length", selector)), NULL, 10);
}

void browser_click(const char *selector)
{
  const char *centre = browser_evaluate(
      text("(element => {"
           "  element.scrollIntoView({block: 'center'});"
           "  const box = element.getBoundingClientRect();"
           "  return `\"x\":${box.x + box.width / 2},\"y\":${box.y + box.height / 2}`;"
           "})(document.querySelector(`%s`))",
           selector));
  const char *button = text("%s,\"button\":\"left\",\"clickCount\":1", centre);

  ask("Input.dispatchMouseEvent", text("\"type\":\"mousePressed\",%s", button));
  ask("Input.dispatchMouseEvent", text("\"type\":\"mouseReleased\",%s", button));
}

void browser_press(const char *key)
{
  ask("Input.dispatchKeyEvent", text("\"type\":\"keyDown\",\"key\":\"%s\"", key));
  ask("Input.dispatchKeyEvent", text("\"type\":\"keyUp\",\"key\":\"%s\"", key));
}

const char *browser_trouble(void)
{
  return browser.trouble;
}
