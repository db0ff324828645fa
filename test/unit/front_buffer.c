/* The front end on memory buffers: constants against a model on the host, and damaged programs. */
#include "c2xx/front.h"

#include <string.h>

enum { SEED = 2407, EXPRESSION_COUNT = 4000, DAMAGE_COUNT = 300 };

static struct unit *parse(const char *text, size_t size_bytes, struct diagnostics *diag) {
  struct front_input input = {.path = "buffer.c", .text = text, .size_bytes = size_bytes};
  return front_parse(&input, &(struct front_options){0}, diag);
}

/* The model computes exactly, in 128 bits, and then wraps. The types are in order of conversion. */
static const struct {
  const char *name;
  unsigned width_bits;
  bool is_signed;
} types[] = {{"int", 16, true},       {"unsigned", 16, false},
             {"long", 32, true},      {"unsigned long", 32, false},
             {"long long", 64, true}, {"unsigned long long", 64, false}};

struct value {
  __int128 number;
  int type;
};

static struct value wrap(unsigned __int128 bits, int type) {
  __int128 modulus = (__int128)1 << types[type].width_bits, number = bits & (modulus - 1);
  return (struct value){types[type].is_signed && number >= modulus / 2 ? number - modulus : number,
                        type};
}

static struct value random_value(GRand *random, GString *text) {
  int type = g_rand_int_range(random, 0, G_N_ELEMENTS(types));
  uint64_t edge =
      (UINT64_C(1) << g_rand_int_range(random, 0, 64)) + g_rand_int_range(random, -1, 2);
  uint64_t bits = g_rand_boolean(random) ? edge : -edge;
  g_string_append_printf(text, "(%s)%" G_GUINT64_FORMAT "ull", types[type].name, bits);
  return wrap(bits, type);
}

static struct value random_operation(GRand *random, GString *text) {
  static const char operators[] = "+-*/%&^<";
  struct value left = random_value(random, text);
  g_autoptr(GString) right_text = g_string_new(NULL);
  struct value right = random_value(random, right_text);
  int type = MAX(left.type, right.type);
  __int128 a = wrap(left.number, type).number, b = wrap(right.number, type).number;
  int choice = b ? g_rand_int_range(random, 0, (int)strlen(operators)) : 0;
  g_string_append_printf(text, " %c %s", operators[choice], right_text->str);
  const unsigned __int128 results[] = {
      a + b, a - b, (unsigned __int128)a * b, b ? a / b : 0, b ? a % b : 0, a & b, a ^ b, a < b};
  return wrap(results[choice], type);
}

static void test_folding_matches_the_model(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  g_autoptr(GString) text = g_string_new(NULL);
  int64_t expected[EXPRESSION_COUNT];
  for (int i = 0; i < EXPRESSION_COUNT; i++) {
    g_string_append_printf(text, "long long v%d = ", i);
    expected[i] = (int64_t)random_operation(random, text).number;
    g_string_append(text, ";\n");
  }
  struct unit *unit = parse(text->str, text->len, &(struct diagnostics){.no_warnings = true});
  g_assert_nonnull(unit);
  for (int i = 0; i < EXPRESSION_COUNT; i++) {
    const struct symbol *symbol = unit->symbols->pdata[i];
    g_assert_cmpint(symbol->initializer->items[0].value->integer, ==, expected[i]);
  }
  unit_free(unit);
}

/* Its tokens are separated by blanks, so that they can be shuffled. */
static const char program[] =
    "# define CALL( f , ... ) f ( # f , __VA_ARGS__ ) \n"
    "# if defined CALL && 2 > 1 \n"
    "# pragma DATA_SECTION ( table , \"fast\" ) \n"
    "# endif \n"
    "typedef struct s { unsigned a : 3 ; union { long b ; char c [ 2 ] ; } ; } t ; \n"
    "enum e { A = 1 << 2 , B } ; ioport int port1 ; int printf ( const char * , ... ) ; \n"
    "t table [ ] = { [ 1 ... 2 ] . c = \"x\" , { 1 , { 2.5 } } } , * last = & table [ 1 ] ; \n"
    "int old ( a , b ) t * b ; { return b -> a ++ ? : sizeof ( t ) - a ; } \n"
    "interrupt void f ( void ) { __auto_type i = ( { int j = A ; j ; } ) ; void * p = && l ; \n"
    "for ( int k = 0 ; k < 3 ; k += 1 ) switch ( i ) { case B : break ; default : goto * p ; } \n"
    "l : if ( __builtin_mul_overflow ( i , 2L , & i ) ) asm ( \" nop\" ) ; \n"
    "else port1 = CALL ( printf , _Generic ( i , int : ( t ) { 1 } . b ) ) ; } \n";

static void check_tree_or_message(const char *text, size_t size_bytes) {
  struct diagnostics diag = {.stream = fopen("/dev/null", "w")};
  struct unit *unit = parse(text, size_bytes, &diag);
  g_assert_true((unit != NULL) == (diag.errors == 0));
  g_autoptr(GString) dump = g_string_new(NULL);
  if (unit)
    unit_dump(unit, dump);
  g_assert_null(strstr(dump->str, "<error>"));
  unit_free(unit);
  fclose(diag.stream);
}

static void test_damage_gives_a_tree_or_a_message(void) {
  struct unit *whole = parse(program, strlen(program), &(struct diagnostics){.no_warnings = true});
  g_assert_nonnull(whole);
  unit_free(whole);
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  for (int i = 0; i < DAMAGE_COUNT; i++) {
    g_auto(GStrv) words = g_strsplit(program, " ", -1);
    int count = (int)g_strv_length(words);
    char *intruder = g_strdup(words[g_rand_int_range(random, 0, count)]);
    char **victim = &words[g_rand_int_range(random, 0, count)];
    g_free(*victim);
    *victim = intruder;
    g_autofree char *text = g_strjoinv(" ", words);
    check_tree_or_message(text, strlen(text));
    check_tree_or_message(program, g_rand_int_range(random, 0, sizeof program));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/front/folding-matches-the-model", test_folding_matches_the_model);
  g_test_add_func("/front/damage-gives-a-tree-or-a-message", test_damage_gives_a_tree_or_a_message);
  return g_test_run();
}
