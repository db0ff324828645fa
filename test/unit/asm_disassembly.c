/* Whatever the first word is, its disassembly assembles to the same words. */
#include "c2xx/asm.h"

enum { BATCH_WORDS = 1 << 14 };

static void check_batch(unsigned start) {
  g_autoptr(GString) source = g_string_new(NULL);
  g_autoptr(GArray) expected = g_array_new(false, false, sizeof(uint16_t));
  for (unsigned first = start; first < start + BATCH_WORDS; first++) {
    /* Small second words matter: the assembler must not shorten them. */
    static const uint16_t seconds[] = {0, 0xFF, 0x100, 0x8000, 0xFFFF};
    uint16_t words[] = {first, seconds[first % G_N_ELEMENTS(seconds)]};
    unsigned length = asm_disassemble(g_string_append_c(source, ' '), words, 2, NULL);
    g_string_append_c(source, '\n');
    g_array_append_vals(expected, words, length);
  }
  struct diagnostics diag = {.no_warnings = true};
  g_autoptr(coff_object) object = asm_assemble(&diag, &(struct asm_options){0}, "all", source->str);
  g_assert_nonnull(object);
  const struct coff_section *text = coff_find_section(object, ".text");
  g_assert_cmpmem(text->words, text->size_words * sizeof(uint16_t), expected->data,
                  expected->len * sizeof(uint16_t));
}

static void test_every_word(void) {
  for (unsigned start = 0; start <= UINT16_MAX; start += BATCH_WORDS)
    check_batch(start);
}

/* A row whose opcode fell inside another's operands would never be decoded. */
static void test_every_form_is_decoded(void) {
  for (enum isa_op op = 0; op < ISA_OP_COUNT; op++) {
    const struct isa_layout *layout = isa_layout_of(op);
    struct isa_instruction written = {op, .indirect = layout->has_address,
                                      .condition = layout->has_condition ? ISA_COND_EQ : 0},
                           read;
    uint16_t words[ISA_MAX_WORDS] = {0};
    unsigned length = isa_encode(&written, words);
    g_assert_cmpuint(isa_decode(words[0], words[1], &read), ==, length);
    g_assert_cmpint(read.op, ==, op);
  }
}

static void test_operands_add_to_data_flow(void) {
  struct isa_instruction direct = {.op = ISA_LT}, status = {.op = ISA_SST0};
  g_assert_cmphex(isa_reads(&direct), ==, ISA_RES_MEM | ISA_RES_DP);
  g_assert_cmphex(isa_reads(&status) & ISA_RES_CURRENT_AR, ==, 0);
  struct isa_instruction indexed = {ISA_MAR, true, .update = ISA_UPDATE_ADD_AR0, .sets_arp = true};
  g_assert_cmphex(isa_reads(&indexed), ==, ISA_RES_ARP | ISA_RES_CURRENT_AR | ISA_RES_AR0);
  g_assert_cmphex(isa_writes(&indexed), ==, ISA_RES_ARP | ISA_RES_CURRENT_AR);
  struct isa_instruction test = {ISA_BCND, .condition = ISA_COND_NOV | ISA_COND_NTC};
  g_assert_cmphex(isa_reads(&test), ==, ISA_RES_OV | ISA_RES_TC);
  g_assert_cmphex(isa_writes(&test), ==, ISA_RES_OV | ISA_RES_PC);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/asm/every-word", test_every_word);
  g_test_add_func("/isa/every-form-is-decoded", test_every_form_is_decoded);
  g_test_add_func("/isa/operands-add-to-data-flow", test_operands_add_to_data_flow);
  return g_test_run();
}
