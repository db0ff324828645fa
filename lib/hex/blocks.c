/* What a loader must store for an image. */
#include "c2xx/hex.h"

bool hex_holds_only_vectors(unsigned page, uint32_t address, uint32_t size_words) {
  enum { VECTORS_END = 0x44 };
  return page == COFF_PAGE_PROGRAM && (uint64_t)address + size_words <= VECTORS_END;
}

bool hex_is_left_to_loader(const struct coff_section *section) {
  return section->words && section->flags & COFF_COPY && g_str_equal(section->name, ".cinit");
}

/* A record is a count, an address and that many words; a count of 0 ends the table. */
static bool add_records(GArray *blocks, const struct coff_section *cinit) {
  enum { HEADER_WORDS = 2 };
  const uint16_t *record = cinit->words, *end = record + cinit->size_words;
  for (; end - record > HEADER_WORDS && record[0]; record += HEADER_WORDS + record[0]) {
    if (record[0] > end - record - HEADER_WORDS)
      return false;
    struct hex_block block = {cinit->name, COFF_PAGE_DATA, record[1], record[0],
                              record + HEADER_WORDS};
    g_array_append_val(blocks, block);
  }
  return true;
}

GArray *hex_blocks_to_load(struct diagnostics *diag, const struct coff_object *image) {
  GArray *blocks = arena_array(image->arena, sizeof(struct hex_block));
  FOR_EACH (const struct coff_section, section, image->sections) {
    struct hex_block block = {section->name, section->page, section->load_address,
                              section->size_words, section->words};
    if (coff_section_is_loaded(section) && section->page <= COFF_PAGE_IO) {
      g_array_append_val(blocks, block);
    } else if (hex_is_left_to_loader(section) && !add_records(blocks, section)) {
      diag_error(diag, IN_FILE(image->name), "a record of .cinit is cut short");
      return NULL;
    }
  }
  return blocks;
}
