/* The cycles of one instruction, in the dearest of the memories that its operands may lie in. */
#include "timing.h"

#include "layout/layout.h"
#include "sections.h"

/* A set of spots is a bit mask. With more blocks of SARAM than fit, the last ones count as one. */
enum { MAX_SPOTS = 64, MAX_BLOCKS_OF_A_MEMORY = 8 };

struct spot_of_timing {
  const struct device_memory *memory;
  unsigned block;
};

struct memories {
  const struct link *link;
  struct spot_of_timing spots[MAX_SPOTS];
  unsigned spot_count;
  uint64_t *of_section; /* by input section, once it has been asked for */
  uint64_t of_stack, of_space[SPACE_COUNT];
  uint16_t written_waits; /* the bits that the program may set in the wait register */
  bool writes_waits, may_run_at_reset;
};

static uint64_t spot_bit(struct memories *memories, struct spot_of_timing spot) {
  unsigned index = 0;
  while (index < memories->spot_count && (memories->spots[index].memory != spot.memory ||
                                          memories->spots[index].block != spot.block))
    index++;
  if (index == MAX_SPOTS)
    return UINT64_MAX;
  memories->spots[index] = spot;
  memories->spot_count = MAX(memories->spot_count, index + 1);
  return (uint64_t)1 << index;
}

static uint64_t spots_in(struct memories *memories, enum space space, struct span span) {
  uint64_t spots = 0;
  for (unsigned words; span.start < span.end; span.start += words) {
    const struct device_window *window = memory_run_at(
        memories->link, (struct address){space, span.start}, span.end - span.start, &words);
    if (!window)
      continue;
    const struct device_memory *memory = window->memory;
    unsigned offset = span.start - window->origin + window->offset_words;
    for (unsigned block = offset / memory->block_words;
         block * memory->block_words < offset + words; block++)
      spots |=
          spot_bit(memories, (struct spot_of_timing){memory, MIN(block, MAX_BLOCKS_OF_A_MEMORY)});
  }
  return spots;
}

static uint64_t spots_of_section(struct memories *memories, const struct input_section *section) {
  uint64_t *spots = &memories->of_section[section->index];
  struct address start = section_run_address(section);
  if (!*spots && start.page < SPACE_COUNT)
    *spots = spots_in(memories, start.page,
                      (struct span){start.word, start.word + MAX(section->size_words, 1)});
  return *spots;
}

static uint64_t spots_of(struct memories *memories, const struct operand *operand,
                         enum space space) {
  uint64_t spots = spots_in(memories, space, operand->addresses);
  for (unsigned i = 0; i < MAX_OPERAND_SECTIONS && operand->sections[i]; i++)
    spots |= operand->sections[i]->segment->run.page == space
                 ? spots_of_section(memories, operand->sections[i])
                 : memories->of_space[space];
  if (operand->base_number)
    spots |=
        spots_in(memories, space, (struct span){operand->base_number, operand->base_number + 1U});
  return spots | (operand->is_on_stack ? memories->of_stack : 0) |
         (operand->is_anywhere ? memories->of_space[space] : 0);
}

static enum space space_of_other(enum isa_op op) {
  uint32_t resources = isa_forms[op].reads | isa_forms[op].writes;
  return resources & ISA_RES_IO        ? SPACE_IO
         : resources & ISA_RES_PROGRAM ? SPACE_PROGRAM
                                       : SPACE_DATA;
}

static void note_step(struct memories *memories, const struct step_of_code *step,
                      const struct step_facts *facts) {
  enum space space = space_of_other(step->instruction.op);
  const struct span port = facts->other.addresses;
  unsigned wait_register = memories->link->device->wait_register_address;
  memories->of_space[SPACE_DATA] |= spots_in(memories, SPACE_DATA, facts->data.addresses);
  memories->of_space[space] |= spots_in(memories, space, port);
  if (step->instruction.op == ISA_OUT && wait_register && wait_register >= port.start &&
      wait_register < port.end) {
    memories->writes_waits = true;
    memories->written_waits |= facts->may_set;
  }
}

/* An unknown address lies where the program has a section, or is seen to go by number. */
struct memories *memories_find(const struct timing *timing) {
  const struct link *link = timing->graph->link;
  struct memories *memories = ARENA_NEW(timing->arena, struct memories);
  memories->link = link;
  memories->of_section = ARENA_ARRAY(timing->arena, uint64_t, link->sections->len);
  memories->may_run_at_reset = timing->values->may_interrupt_at_reset_waits;
  FOR_EACH (struct segment, segment, link->segments) {
    const struct address starts[] = {segment->run, segment->load};
    for (size_t i = 0; segment_is_real(segment) && i < G_N_ELEMENTS(starts); i++)
      if (starts[i].page < SPACE_COUNT)
        memories->of_space[starts[i].page] |=
            spots_in(memories, starts[i].page,
                     (struct span){starts[i].word, starts[i].word + segment->size_words});
  }
  FOR_EACH (struct object, object, link->objects)
    FOR_EACH (struct note, note, object->notes)
      if (note->kind == NOTE_ADDRESS || note->kind == NOTE_ADDRESSES_UP ||
          note->kind == NOTE_ADDRESSES_DOWN)
        memories->of_space[SPACE_DATA] |=
            spots_in(memories, SPACE_DATA, (struct span){note->number, note->number + 1});
  FOR_EACH (struct context, context, timing->values->contexts)
    FOR_EACH (struct step_of_code, step, context->routine->steps)
      note_step(memories, step, &context->steps[step->index]);
  memories->of_stack = graph_has_other_stacks(timing->graph)
                           ? memories->of_space[SPACE_DATA]
                           : spots_of_section(memories, link->stack.filler);
  return memories;
}

static struct timing_place place_of(const struct memories *memories, struct spot_of_timing spot,
                                    bool is_at_reset) {
  const struct device_memory *memory = spot.memory;
  struct timing_place place = memory_timing_place(memory, spot.block);
  if (!memory || !memory->wait_bits)
    return place;
  unsigned mask = (1U << memory->wait_bits) - 1;
  unsigned at_reset = memories->link->device->wait_register_reset >> memory->wait_shift & mask;
  place.wait_states = memories->written_waits >> memory->wait_shift & mask;
  if (is_at_reset || !memories->writes_waits || memories->may_run_at_reset)
    place.wait_states = MAX(place.wait_states, at_reset);
  return place;
}

/* Takes the next spot out of the set; an empty set has one without memory. */
static struct spot_of_timing take_spot(const struct memories *memories, uint64_t *spots) {
  *spots &=
      memories->spot_count < MAX_SPOTS ? ((uint64_t)1 << memories->spot_count) - 1 : UINT64_MAX;
  struct spot_of_timing spot =
      *spots ? memories->spots[__builtin_ctzll(*spots)] : (struct spot_of_timing){0};
  *spots &= *spots - 1;
  return spot;
}

static uint64_t dearest(const struct memories *memories, struct timing_case run,
                        const uint64_t spots[3], bool is_at_reset) {
  uint64_t most = 0, code = spots[0];
  do {
    uint64_t data = spots[1];
    run.code = place_of(memories, take_spot(memories, &code), is_at_reset);
    do {
      uint64_t other = spots[2];
      run.data = place_of(memories, take_spot(memories, &data), is_at_reset);
      do {
        run.other = place_of(memories, take_spot(memories, &other), is_at_reset);
        uint64_t cycles = timing_cycles(&run);
        most = MAX(most, cycles);
      } while (other);
    } while (data);
  } while (code);
  return most;
}

uint64_t step_cycles(const struct timing *timing, const struct context *context,
                     const struct step_of_code *step, bool is_taken) {
  struct memories *memories = timing->memories;
  const struct step_facts *facts = &context->steps[step->index];
  enum isa_op op = step->instruction.op;
  uint64_t spots[] = {spots_of_section(memories, step->at.section),
                      spots_of(memories, &facts->data, SPACE_DATA),
                      spots_of(memories, &facts->other, space_of_other(op))};
  struct timing_case run = {op, is_taken, .passes = op == ISA_BANZ ? 0 : facts->passes};
  return dearest(memories, run, spots, context->modes[step->block->index] & BLOCK_AT_RESET_WAITS);
}

uint64_t interrupt_entry_cycles(const struct timing *timing) {
  uint64_t spots[] = {timing->memories->of_space[SPACE_PROGRAM], 0, 0};
  return dearest(timing->memories, (struct timing_case){.op = ISA_INTR, .taken = true}, spots,
                 false);
}
