/* Whether an image can be loaded, and where the first stage is out of its way.
 *
 * SARAM and B0 show in both program and data space, so room is counted in the words of each memory,
 * not in addresses. Only words that are loaded count: variables come to life after the stage ends.
 */
#include "loader.h"

enum { SARAM_AS_PROGRAM = 0x8000, B0_WORDS = 0x100, B0_ALIAS_AS_PROGRAM = 0xFE00 };

struct planner {
  struct diagnostics *diag;
  const struct coff_object *image;
  const struct device *device;
  bool **is_taken; /* by memory, then by word */
};

static const struct device_memory *memory_at(const struct planner *planner, enum space space,
                                             unsigned address, unsigned *offset) {
  const struct device *device = planner->device;
  const struct device_window *window =
      address < ISA_SPACE_WORDS ? device_window_at(device, space, address, device->reset_switches)
                                : NULL;
  *offset = window ? window->offset_words + address - window->origin : 0;
  return window ? window->memory : NULL;
}

static bool is_of_kind(const struct planner *planner, enum space space, unsigned address,
                       enum memory_kind kind) {
  unsigned offset;
  const struct device_memory *memory = memory_at(planner, space, address, &offset);
  return memory && memory->kind == kind;
}

/* NULL where there is no RAM. */
static bool *taken_flag(const struct planner *planner, enum space space, unsigned address) {
  unsigned offset;
  const struct device_memory *memory = memory_at(planner, space, address, &offset);
  bool is_ram = memory && memory->kind != MEMORY_FLASH && memory->kind != MEMORY_REGISTERS &&
                space != SPACE_IO;
  return is_ram ? &planner->is_taken[memory->index][offset] : NULL;
}

static bool is_free(const struct planner *planner, enum space space, unsigned address,
                    unsigned size_words) {
  for (unsigned i = 0; i < size_words; i++) {
    const bool *is_taken = taken_flag(planner, space, address + i);
    if (is_taken && *is_taken)
      return false;
  }
  return true;
}

static void refuse(const struct planner *planner, const struct hex_block *block, unsigned address) {
  enum space space = (enum space)block->page;
  bool is_flash = is_of_kind(planner, space, address, MEMORY_FLASH);
  diag_error(planner->diag, IN_FILE(planner->image->name),
             "section '%s' is at %s address 0x%04X, where %s has %s", block->section,
             space_name(space), address, planner->device->name, is_flash ? "flash" : "no RAM");
  if (is_flash)
    diag_note(planner->diag, NOWHERE,
              "c2xx-load cannot write flash. Link for SARAM, or use --device=ezdsp2407 if the "
              "board has external RAM there");
}

static bool take_block(struct planner *planner, const struct hex_block *block) {
  for (unsigned i = 0; i < block->size_words; i++) {
    bool *is_taken = taken_flag(planner, (enum space)block->page, block->address + i);
    if (!is_taken) {
      refuse(planner, block, block->address + i);
      return false;
    }
    *is_taken = true;
  }
  return true;
}

/* The linker gives every program a reset vector, but one that lies in RAM can do without. */
static bool take_blocks(struct planner *planner, struct plan *plan) {
  const char *vectors = NULL;
  for (unsigned i = 0; i < plan->blocks->len;) {
    const struct hex_block *block = &g_array_index(plan->blocks, struct hex_block, i);
    if (hex_holds_only_vectors(block->page, block->address, block->size_words) &&
        is_of_kind(planner, SPACE_PROGRAM, block->address, MEMORY_FLASH) &&
        taken_flag(planner, SPACE_PROGRAM, planner->image->entry_address)) {
      vectors = block->size_words > HEX_RESET_VECTOR_WORDS ? block->section : vectors;
      g_array_remove_index(plan->blocks, i);
    } else if (take_block(planner, block)) {
      plan->total_words += block->size_words;
      i++;
    } else {
      return false;
    }
  }
  if (vectors)
    diag_warning(planner->diag, IN_FILE(planner->image->name),
                 "section '%s' is in flash, and is left out: an interrupt would take the vector "
                 "that the flash holds now",
                 vectors);
  if (is_free(planner, SPACE_PROGRAM, planner->image->entry_address, 1))
    diag_error(planner->diag, IN_FILE(planner->image->name),
               "nothing is loaded at the entry point, 0x%04X", planner->image->entry_address);
  return !planner->diag->errors;
}

/* 0 if there is none. The room does not meet the addresses from `avoid` to `avoid_end`. */
static unsigned room_in_saram(const struct planner *planner, unsigned size_words, unsigned avoid,
                              unsigned avoid_end) {
  for (unsigned at = SARAM_AS_PROGRAM;
       is_of_kind(planner, SPACE_PROGRAM, at + size_words - 1, MEMORY_SARAM); at++)
    if ((at + size_words <= avoid || at >= avoid_end) &&
        is_free(planner, SPACE_PROGRAM, at, size_words))
      return at;
  return 0;
}

/* In B2 or B1, and within one data page. */
static unsigned room_for_variables(const struct planner *planner, unsigned size_words) {
  static const unsigned pages[][2] = {{0x0060, 0x0080}, {0x0300, 0x0380}, {0x0380, 0x0400}};
  for (size_t i = 0; i < G_N_ELEMENTS(pages); i++)
    for (unsigned at = pages[i][0]; at + size_words <= pages[i][1]; at++)
      if (is_free(planner, SPACE_DATA, at, size_words))
        return at;
  return 0;
}

static unsigned room_for_body(const struct planner *planner, const struct stage *stage,
                              struct plan *plan) {
  unsigned first = stage_first_address(stage), size_words = stage->body->size_words;
  if (is_free(planner, SPACE_PROGRAM, first, size_words))
    return first;
  unsigned address = room_in_saram(planner, size_words, first, first + size_words);
  if (address || !is_free(planner, SPACE_DATA, B0_AS_DATA, B0_WORDS) ||
      !is_free(planner, SPACE_PROGRAM, B0_ALIAS_AS_PROGRAM, 2 * B0_WORDS))
    return address;
  plan->exit_address = room_in_saram(planner, EXIT_WORDS, 0, 0);
  return plan->exit_address ? B0_AS_PROGRAM : 0;
}

static bool place_stage(const struct planner *planner, const struct stage *stage,
                        struct plan *plan) {
  plan->stage_address = room_for_body(planner, stage, plan);
  plan->variables_address = room_for_variables(planner, stage->variables->size_words);
  if (!plan->stage_address)
    diag_error(
        planner->diag, IN_FILE(planner->image->name),
        "the loader has no room: load nothing into %u consecutive words of SARAM, or into B0 "
        "and %d words of SARAM",
        stage->body->size_words, EXIT_WORDS);
  else if (!plan->variables_address)
    diag_error(planner->diag, IN_FILE(planner->image->name),
               "the loader has no room: load nothing into %u consecutive words of B1 or B2",
               stage->variables->size_words);
  return !planner->diag->errors;
}

bool load_plan_make(struct diagnostics *diag, const struct coff_object *image,
                    const struct device *device, const struct stage *stage, struct plan *plan) {
  struct planner planner = {diag, image, device,
                            ARENA_ARRAY(image->arena, bool *, device->memory_count)};
  for (unsigned i = 0; i < device->memory_count; i++)
    planner.is_taken[i] = ARENA_ARRAY(image->arena, bool, device->memories[i].size_words);
  if (!device_has_peripheral(device, "system") ||
      !is_of_kind(&planner, SPACE_PROGRAM, PACKET_ADDRESS + PACKET_WORDS, MEMORY_SARAM)) {
    diag_error(
        diag, IN_FILE(image->name),
        "the device %s is no LF240x with SARAM, so it has no serial boot ROM to load through",
        device->name);
    return false;
  }
  *plan = (struct plan){.blocks = hex_blocks_to_load(diag, image)};
  return plan->blocks && take_blocks(&planner, plan) && place_stage(&planner, stage, plan);
}
