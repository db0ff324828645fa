/* The numbers and operators that several commands share. */
#include "c2xx/infix.h"
#include "c2xx/number.h"

#include <glib.h>
#include <string.h>

static void test_option_values(void) {
  static const char *const good[] = {"511", "0511", "0x1FF", "0X1ff", "1FFh", "0x1FFH"};
  static const char *const bad[] = {"", "h", "0x", "0xh", "1FF", "512", "-1", "1 ", "1e2"};
  for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
    int64_t number = 0;
    g_assert_true(number_parse(good[i], 0, 511, &number));
    g_assert_cmpint(number, ==, 511);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
    int64_t number = 7;
    g_assert_false(number_parse(bad[i], 0, 511, &number));
    g_assert_cmpint(number, ==, 7);
  }
}

static void test_ti_constants(void) {
  static const struct {
    const char *text;
    unsigned base;
    uint64_t number;
  } cases[] = {{"400", 10, 400}, {"190h", 16, 400}, {"620Q", 8, 400},
               {"101b", 2, 5},   {"0x1b", 16, 27},  {"99999999999999999999999", 10, 1ULL << 32},
               {"FFh", 0, 0},    {"0xh", 0, 0},     {"8q", 0, 0},
               {"0x1q", 0, 0}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    uint64_t number = 0;
    unsigned base = number_parse_ti(cases[i].text, strlen(cases[i].text), 10, &number);
    g_assert_cmpuint(base, ==, cases[i].base);
    g_assert_true(!base || number == cases[i].number);
  }
}

static void test_operators(void) {
  for (unsigned i = 0; i < INFIX_COUNT; i++)
    g_assert_true(infix_at(infix_operators[i].spelling) == &infix_operators[i]);
  g_assert_null(infix_at("= 1"));
  g_assert_cmpint(infix_apply(INFIX_DIVIDE, INT32_MIN, -1), ==, INT32_MIN);
  g_assert_cmpint(infix_apply(INFIX_SHIFT_LEFT, 1, 32), ==, 0);
  g_assert_cmpint(infix_apply(INFIX_SHIFT_RIGHT, -2, -1), ==, -1);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/support/option-values", test_option_values);
  g_test_add_func("/support/ti-constants", test_ti_constants);
  g_test_add_func("/support/operators", test_operators);
  return g_test_run();
}
