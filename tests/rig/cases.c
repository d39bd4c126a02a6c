/* Running a test. Each has a process of its own, so that one failure hides no other. */
#define RIG_ITSELF
#include "rig.h"

#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define EXIT_SKIPPED 77

typedef struct {
  GTestFunc plain; /* or NULL, if it takes `data` */
  GTestDataFunc with_data;
  const void *data;
  bool starts_daemon;
} Test;

void rig_skip(const char *reason)
{
  g_printerr("%s\n", reason);
  rig_down();
  exit(EXIT_SKIPPED);
}

static void G_GNUC_NORETURN run_in_child(const Test *test)
{
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  /* A failed assertion writes "Bail out!" to stdout, which would end the whole run. */
  dup2(STDERR_FILENO, STDOUT_FILENO);

  rig_up();
  if (test->starts_daemon)
    rig_start();
  if (test->plain != NULL)
    test->plain();
  else
    test->with_data(test->data);
  rig_note_place("the end of the test");
  rig_down();
  exit(EXIT_SUCCESS);
}

static void run_test(const void *test)
{
  pid_t child;
  int status;

  g_assert_cmpint(fflush(NULL), ==, 0);
  child = fork();
  g_assert_no_errno(child);
  if (child == 0)
    run_in_child(test);

  g_assert_no_errno(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)));
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED)
    g_test_skip("this machine cannot run it");
  else if (status != 0)
    g_test_fail();
}

static void add(const char *name, Test test)
{
  g_test_add_data_func_full(name, g_memdup2(&test, sizeof test), run_test, g_free);
}

void add_test(const char *name, GTestFunc func)
{
  add(name, (Test){.plain = func, .starts_daemon = true});
}

void add_bare_test(const char *name, GTestFunc func)
{
  add(name, (Test){.plain = func});
}

void add_case(const char *group, const char *name, GTestDataFunc func, const void *data)
{
  add(text("%s/%s", group, name), (Test){.with_data = func, .data = data, .starts_daemon = true});
}

void add_bare_case(const char *group, const char *name, GTestDataFunc func, const void *data)
{
  add(text("%s/%s", group, name), (Test){.with_data = func, .data = data});
}
