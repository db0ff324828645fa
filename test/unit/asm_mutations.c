/* A source that uses most of the language is mutated at random. Each mutant gives either errors, or
 * an object that can be written and read again; and the same in a second run. */
#include "c2xx/asm.h"

#include <string.h>

enum { SEED = 2407, MUTANTS = 1500, MAX_CHANGES = 4, MAX_PIECE_BYTES = 12 };

static const char source[] =
    " .global f,far\n .weak w\n .mmregs\n"
    "p .struct\nx .word\ny .field 3\nN .endstruct\n"
    " .bss v,p,1,2\nv .tag p\nu .usect \"ram\",N\n"
    " .asg \"1,2\",list\n .eval $symlen(list),n\n"
    "m .macro a,b\n .var t\n .if $ismember(t,b)\n"
    "l? BZ l?,*+,AR1\n .byte \":b(1,1):\",t\n .else\n .mexit\n .endif\n .endm\n"
    " .stag s,16\n .member e,0,4,8,16\n .eos\n"
    " .sym f,f,32,2,0\n .func 3\nf: .line 2\n .block 1\n"
    " .loop n\n m v.y,list\n .break n>5\n .endloop\n"
    "$1 LACK late-1\n LDP #v>>7\n SPLK #far,u+1\n BCND $1,EQ,C\n"
    " .endblock 2\n .endfunc 9,0,1\n"
    " .asect \"a\",100h\n .label w\n .field 5,20\n .float 1.5\n .string \"abc\"\n"
    " .space 20\n .even\n .clink\n .note n\nlate .set (7<<1)/'a'\n .end\n";

/* Replaces a piece of the text by a piece of the source. */
static void mutate(GString *text, GRand *random) {
  int at = g_rand_int_range(random, 0, (int)text->len);
  int removed = g_rand_int_range(random, 0, MAX_PIECE_BYTES);
  int from = g_rand_int_range(random, 0, (int)strlen(source) - MAX_PIECE_BYTES);
  g_string_erase(text, at, MIN(removed, (int)text->len - at));
  g_string_insert_len(text, at, source + from, g_rand_int_range(random, 0, MAX_PIECE_BYTES));
}

static GBytes *assemble(const char *text, FILE *messages) {
  struct diagnostics diag = {.stream = messages};
  g_autoptr(GString) listing = g_string_new(NULL);
  struct asm_options options = {.line_numbers = true, .cross_reference = true, .listing = listing};
  g_autoptr(coff_object) object = asm_assemble(&diag, &options, "mutant", text);
  g_assert_true(!object == (diag.errors > 0));
  return object ? coff_serialize(&diag, object) : NULL;
}

static void check(const char *text, FILE *messages) {
  g_autoptr(GBytes) bytes = assemble(text, messages);
  if (!bytes)
    return;
  g_autoptr(GBytes) again = assemble(text, messages);
  g_assert_true(g_bytes_equal(bytes, again));
  g_autoptr(coff_object) read = coff_parse(&(struct diagnostics){0}, "mutant",
                                           g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  g_assert_nonnull(read);
}

static void test_mutants(void) {
  g_autoptr(GBytes) original = assemble(source, stderr);
  g_assert_nonnull(original);
  g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
  FILE *messages = fopen("/dev/null", "w");
  for (unsigned i = 0; i < MUTANTS; i++) {
    g_autoptr(GString) text = g_string_new(source);
    for (unsigned changes = i % MAX_CHANGES + 1; changes--;)
      mutate(text, random);
    check(text->str, messages);
  }
  fclose(messages);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/asm/mutants", test_mutants);
  return g_test_run();
}
