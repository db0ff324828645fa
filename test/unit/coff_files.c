/* Objects survive being written and read; damaged ones are refused or read safely. */
#include "c2xx/coff.h"

#define SILENT ((struct diagnostics){.errors = DIAG_MAX_ERRORS})

static struct coff_object *sample(unsigned version) {
  struct coff_object *object = coff_object_new("sample");
  object->version = version;
  struct coff_section *text = coff_add_section(object, ".text", COFF_TEXT);
  struct coff_section *table = coff_add_section(object, ".const", COFF_DATA);
  text->size_words = 2;
  text->words = ARENA_ARRAY(object->arena, uint16_t, text->size_words);
  table->run_page = COFF_PAGE_DATA;
  table->run_address = 0x300;
  table->alignment_log2 = 3;
  struct coff_symbol *far = coff_add_symbol(object, "_a_name_that_is_long", COFF_CLASS_EXTERNAL);
  struct coff_relocation relocations[] = {{0, COFF_PARTMS9, far, NULL, -200},
                                          {1, COFF_RELWORD, NULL, table, -1}};
  g_array_append_vals(text->relocations, relocations, G_N_ELEMENTS(relocations));
  coff_add_note(object, "zero .bss:x");
  coff_put_blob(object, COFF_BLOB_DEVICE, 2, "odd", 3);
  return object;
}

static struct coff_object *parse(struct diagnostics *diag, GBytes *bytes) {
  return coff_parse(diag, "sample", g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

static GBytes *sample_bytes(unsigned version) {
  g_autoptr(coff_object) object = sample(version);
  return coff_serialize(&(struct diagnostics){0}, object);
}

static void test_round_trip(void) {
  for (unsigned version = 0; version <= 2; version++) {
    struct diagnostics diag = {0};
    g_autoptr(GBytes) bytes = sample_bytes(version);
    g_autoptr(coff_object) object = parse(&diag, bytes);
    g_assert_cmpuint(object->sections->len, ==, 2);
    const struct coff_section *text = object->sections->pdata[0],
                              *table = object->sections->pdata[1];
    const struct coff_relocation *relocations = (const void *)text->relocations->data;
    g_assert_cmpstr(relocations[0].symbol->name, ==, "_a_name_that_is_long");
    g_assert_cmpint(relocations[0].addend, ==, -200);
    g_assert_true(relocations[1].section == table && relocations[1].addend == -1);
    g_assert_true(table->page == COFF_PAGE_PROGRAM && table->run_page == COFF_PAGE_DATA);
    g_assert_cmpuint(table->alignment_log2, ==, 3);
    g_assert_cmpstr(object->notes->pdata[0], ==, "zero .bss:x");
    g_assert_cmpstr(coff_get_blob(&diag, object, COFF_BLOB_DEVICE, 2)->data, ==, "odd");
    g_autoptr(GBytes) again = coff_serialize(&diag, object);
    g_assert_true(g_bytes_equal(bytes, again));
  }
}

static void test_newer_blob_is_refused(void) {
  struct diagnostics diag = SILENT;
  g_autoptr(coff_object) object = sample(2);
  g_assert_null(coff_get_blob(&diag, object, COFF_BLOB_IR, 1));
  g_assert_cmpuint(diag.errors, ==, DIAG_MAX_ERRORS);
  g_assert_null(coff_get_blob(&diag, object, COFF_BLOB_DEVICE, 1));
  g_assert_cmpuint(diag.errors, ==, DIAG_MAX_ERRORS + 1);
}

static void test_fields(void) {
  uint16_t words[] = {0xBC00, 0x1000, 0xBB00, 0xC000};
  g_assert_true(coff_relocate(COFF_PARTMS9, &words[0], 0x7F + 0x8001) && words[0] == 0xBD01);
  g_assert_true(coff_relocate(COFF_PARTLS7, &words[1], 0x3FF) && words[1] == 0x107F);
  g_assert_true(coff_relocate(COFF_RELBYTE, &words[2], 255) && words[2] == 0xBBFF);
  g_assert_false(coff_relocate(COFF_RELBYTE, &words[2], 256));
  g_assert_true(coff_relocate(COFF_REL13, &words[3], -4096) && words[3] == 0xD000);
  g_assert_false(coff_relocate(COFF_REL13, &words[3], 4096));
}

static void test_every_truncation_is_refused(void) {
  g_autoptr(GBytes) bytes = sample_bytes(2);
  for (size_t size = 0; size < g_bytes_get_size(bytes); size++) {
    struct diagnostics diag = SILENT;
    g_autoptr(GBytes) start = g_bytes_new(g_bytes_get_data(bytes, NULL), size);
    g_assert_null(parse(&diag, start));
    g_assert_cmpuint(diag.errors, ==, DIAG_MAX_ERRORS + 1);
  }
}

/* Either an error, or an object that is sound enough to be written. */
static void test_every_damaged_byte(void) {
  g_autoptr(GBytes) bytes = sample_bytes(2);
  for (size_t at = 0; at < g_bytes_get_size(bytes); at++) {
    for (unsigned flipped = 1; flipped <= UINT8_MAX; flipped <<= 1) {
      struct diagnostics diag = SILENT;
      g_autofree uint8_t *copy = g_memdup2(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
      copy[at] ^= flipped;
      g_autoptr(coff_object) object = coff_parse(&diag, "sample", copy, g_bytes_get_size(bytes));
      g_assert_cmpuint(diag.errors, ==, DIAG_MAX_ERRORS + !object);
      g_autoptr(GBytes) again = object ? coff_serialize(&diag, object) : NULL;
      g_assert_true(!object == !again);
    }
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/coff/round-trip", test_round_trip);
  g_test_add_func("/coff/newer-blob-is-refused", test_newer_blob_is_refused);
  g_test_add_func("/coff/fields", test_fields);
  g_test_add_func("/coff/every-truncation-is-refused", test_every_truncation_is_refused);
  g_test_add_func("/coff/every-damaged-byte", test_every_damaged_byte);
  return g_test_run();
}
