/* The packets that boot ROMs read from a serial EEPROM or a byte-wide EPROM:
 *
 *   destination, length, word, word, ...     each high byte first
 *
 * There is one block and no checksum, so the image's sections are joined, with their gaps filled.
 * The packet is then converted as the only section of an image of its own. */
#include "convert.h"

#include <string.h>

#define PACKET_SECTION ".boot"
enum { HEADER_WORDS = 2, LF240X_FIRST_RAM = 0x8000 };

static const struct boot_rom {
  const char *name;
  unsigned max_bytes;
  unsigned length_bias; /* what the length lacks of the number of words */
} boot_roms[] = {
    [BOOT_SPI] = {"spi", 0x10000, 0},
    [BOOT_C203] = {"c203", 0x8000, 1},
};

bool hex_parse_boot(const char *text, enum boot_kind *kind, GError **error) {
  for (*kind = BOOT_SPI; *kind < G_N_ELEMENTS(boot_roms); ++*kind)
    if (!g_ascii_strcasecmp(text, boot_roms[*kind].name))
      return true;
  g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--boot takes spi or c203; not '%s'",
              text);
  return false;
}

/* A ROM fills only program space. What else the image needs loaded would be missing at run time. */
static bool check_loadable(const struct conversion *conversion, const struct coff_object *image) {
  struct diagnostics *diag = conversion->diag;
  FOR_EACH (const struct coff_section, section, image->sections) {
    if (hex_is_converted(conversion, section) && section->page != COFF_PAGE_PROGRAM)
      diag_error(diag, IN_FILE(image->name),
                 "section '%s' is loaded on page %u, which a boot ROM cannot fill; give it a load "
                 "address on page 0",
                 section->name, section->page);
    else if (hex_is_left_to_loader(section))
      diag_error(diag, IN_FILE(image->name),
                 "a boot ROM cannot initialize variables; link with -c in place of -cr");
  }
  return !diag->errors;
}

static bool check_entry(const struct conversion *conversion, const struct coff_object *image,
                        const struct hex_block *block) {
  enum { BRANCH = 0x7980, BRANCH_MASK = 0xFF80 };
  bool leads_to_entry = image->entry_address == block->address ||
                        (block->size_words > 1 && (block->words[0] & BRANCH_MASK) == BRANCH);
  bool has_entry = image->entry_address - block->address < block->size_words;
  if (conversion->boot == BOOT_C203 && block->address)
    diag_error(conversion->diag, IN_FILE(image->name),
               "the C203's ROM branches to address 0, but the image starts at 0x%04X; it needs its "
               "vectors",
               block->address);
  else if (has_entry && !leads_to_entry)
    diag_error(conversion->diag, IN_FILE(image->name),
               "the ROM would start the image at its first word, 0x%04X, but its entry point is "
               "0x%04X; place the section of the vectors, or another branch, first",
               block->address, image->entry_address);
  else if (conversion->boot == BOOT_SPI && block->address < LF240X_FIRST_RAM)
    diag_warning(conversion->diag, IN_FILE(image->name),
                 "the image starts at 0x%04X, but an LF240x that boots has ROM and flash below "
                 "0x%04X, which it cannot load",
                 block->address, LF240X_FIRST_RAM);
  return !conversion->diag->errors;
}

static bool check_size(const struct conversion *conversion, const struct coff_object *image,
                       const struct hex_block *block) {
  unsigned size_bytes = (HEADER_WORDS + block->size_words) * ISA_WORD_BYTES;
  unsigned max_bytes = boot_roms[conversion->boot].max_bytes;
  if (size_bytes > max_bytes)
    diag_error(conversion->diag, IN_FILE(image->name),
               "the packet for 0x%04X to 0x%04X, gaps included, takes %u bytes, but the ROM reads "
               "at most %u",
               block->address, block->address + block->size_words - 1, size_bytes, max_bytes);
  return size_bytes <= max_bytes;
}

/* The linker gives every program a reset vector, but an LF240x has its ROM and flash there. */
static bool is_unreachable_vectors(const struct conversion *conversion,
                                   const struct coff_object *image,
                                   const struct coff_section *section) {
  return conversion->boot == BOOT_SPI && image->entry_address >= LF240X_FIRST_RAM &&
         hex_holds_only_vectors(section->page, section->load_address, section->size_words);
}

/* From the first word that is loaded to the last. */
static bool join_sections(const struct conversion *conversion, const struct coff_object *image,
                          struct hex_block *block) {
  uint64_t first = ISA_SPACE_WORDS, end = 0;
  GPtrArray *sections = arena_ptr_array(conversion->arena);
  FOR_EACH (struct coff_section, section, image->sections) {
    if (!hex_is_converted(conversion, section))
      continue;
    if (is_unreachable_vectors(conversion, image, section)) {
      if (section->size_words > HEX_RESET_VECTOR_WORDS)
        diag_warning(conversion->diag, IN_FILE(image->name),
                     "section '%s' is in flash, and is left out", section->name);
    } else {
      g_ptr_array_add(sections, section);
      first = MIN(first, section->load_address);
      end = MAX(end, (uint64_t)section->load_address + section->size_words);
    }
  }
  if (!end || end > ISA_SPACE_WORDS) {
    diag_error(conversion->diag, IN_FILE(image->name), "%s",
               end ? "a section goes beyond the end of memory" : "there is nothing to boot");
    return false;
  }
  uint16_t *words = ARENA_ARRAY(conversion->arena, uint16_t, end - first);
  for (unsigned i = 0; i < end - first; i++)
    words[i] = conversion->boot_fill;
  FOR_EACH (const struct coff_section, section, sections) {
    memcpy(words + section->load_address - first, section->words,
           section->size_words * sizeof *words);
  }
  *block = (struct hex_block){NULL, COFF_PAGE_PROGRAM, first, end - first, words};
  return true;
}

bool hex_convert_to_packet(const struct conversion *conversion, const struct coff_object *image) {
  struct hex_block block;
  if (!hex_check_selections(conversion, image) || !check_loadable(conversion, image) ||
      !join_sections(conversion, image, &block) || !check_size(conversion, image, &block) ||
      !check_entry(conversion, image, &block))
    return false;
  g_autoptr(coff_object) packet = coff_object_new(image->name);
  struct coff_section *section = coff_add_section(packet, PACKET_SECTION, COFF_DATA);
  section->size_words = HEADER_WORDS + block.size_words;
  section->words = ARENA_ARRAY(packet->arena, uint16_t, section->size_words);
  section->words[0] = block.address;
  section->words[1] = block.size_words - boot_roms[conversion->boot].length_bias;
  memcpy(section->words + HEADER_WORDS, block.words, block.size_words * sizeof *block.words);

  struct conversion of_packet = *conversion;
  of_packet.order = HEX_HIGH_FIRST;
  of_packet.selections = arena_array(conversion->arena, sizeof(struct selection));
  g_array_append_val(of_packet.selections,
                     ((struct selection){PACKET_SECTION, true, conversion->boot_origin}));
  return hex_convert(&of_packet, packet);
}
