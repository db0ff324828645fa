/* The library interface, on an image of two instructions. */
#include "c2xx/simulator.h"

#include <glib.h>
#include <glib/gstdio.h>

/* Intel hex of `B 0`, and a device of its own, so that nothing need be installed. */
static const char image[] = ":040000008079000003\n:00000001FF\n";
static const char device[] =
    "{\"version\": 1, \"name\": \"tiny\", \"description\": \"\", \"clock_hz\": 1000000, "
    "\"cycle_nj\": 1,"
    " \"idle_cycle_nj\": 1, \"peripherals\": [\"adc\", \"gpio\"], \"memories\": {"
    "\"RAM\": {\"kind\": \"daram\", \"words\": 256, \"read_nj\": 1, \"write_nj\": 1, \"windows\": ["
    "{\"space\": \"program\", \"origin\": 0}, {\"space\": \"data\", \"origin\": 512}]}},"
    " \"link\": {\"stack_words\": 1, \"heap_words\": 1, \"memory\": [], \"code\": \"\", \"data\": "
    "\"\", \"stack\": \"\"}}";

static struct c2xx_sim *load(void) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_autofree char *image_path = g_build_filename(folder, "loop.hex", NULL);
  g_autofree char *device_path = g_build_filename(folder, "tiny.json", NULL);
  g_assert_true(g_file_set_contents(image_path, image, -1, NULL));
  g_assert_true(g_file_set_contents(device_path, device, -1, NULL));
  struct c2xx_sim *sim = c2xx_sim_new();
  c2xx_sim_load(sim, (const char *[]){"--device", device_path, image_path, NULL});
  g_assert_cmpstr(c2xx_sim_take(sim, C2XX_MESSAGES, NULL), ==, "");
  g_remove(image_path);
  g_remove(device_path);
  g_rmdir(folder);
  return sim;
}

static void runs_in_steps(void) {
  struct c2xx_sim *sim = load();
  double value = 0;
  g_assert_true(c2xx_sim_stimulus(sim, "at 100us pin IOPA0 0"));
  g_assert_true(c2xx_sim_stimulus(sim, "serial 1") == false);
  g_assert_true(c2xx_sim_set_adc(sim, 0, 1));
  g_assert_cmpint(c2xx_sim_run(sim, 399, C2XX_NO_EVENT, NULL), ==, C2XX_AT_CYCLE);
  g_assert_cmpuint(c2xx_sim_cycles(sim), ==, 400);
  g_assert_true(c2xx_sim_read_duty(sim, "IOPA0", &value));
  g_assert_cmpfloat(value, ==, 0.25);
  g_assert_true(c2xx_sim_write(sim, "*(long *)0x210", -70000));
  g_assert_true(c2xx_sim_read(sim, "*0x211", &value));
  g_assert_cmpfloat(value, ==, -2);
  g_assert_cmpstr(c2xx_sim_evaluate(sim, "*0x210@2"), ==, "[-4464,-2]");
  c2xx_sim_free(sim);
}

static void fails_with_a_reason(void) {
  struct c2xx_sim *sim = c2xx_sim_new();
  g_assert_false(c2xx_sim_load(sim, (const char *[]){"missing.out", NULL}));
  g_assert_nonnull(strstr(c2xx_sim_take(sim, C2XX_MESSAGES, NULL), "missing.out"));
  g_assert_cmpint(c2xx_sim_run(sim, 1, C2XX_NO_EVENT, NULL), ==, C2XX_FAILED);
  g_assert_null(c2xx_sim_evaluate(sim, "1"));
  c2xx_sim_free(sim);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/runs-in-steps", runs_in_steps);
  g_test_add_func("/fails-with-a-reason", fails_with_a_reason);
  return g_test_run();
}
