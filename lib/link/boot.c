/* The boot table, which is code (see boot_tables.h).
 *
 * Fills and copies are RPT instructions. Work of more than one block becomes a loop that AR3
 * counts, and then a shorter block for the rest. AR2 walks through data memory and ACC through
 * program memory. The watchdog is fed only where a running estimate of the cycles says that it may
 * be needed, so most programs never touch it. */
#include "linker.h"

#include "c2xx/isa.h"

enum {
  MAX_REPEAT = 256,
  MAX_BUFFER_WORDS = 64, /* of the stack, through which code is copied */
  STACK_POINTER = 1,
  WALKER = 2,
  COUNTER = 3,
  KEEP_ARP = -1,
  /* A quarter of the watchdog's shortest period, which leaves main the rest. */
  FEED_AFTER_CYCLES = 32768,
  WATCHDOG_FIRST_KEY = 0x55,
  WATCHDOG_SECOND_KEY = 0xAA,
  /* Bounds on the bus accesses for one word, each of which may take a cycle and its wait states. */
  BLOCK_ACCESSES_PER_WORD = 6,
  RECORD_ACCESSES_PER_WORD = 16,
  RECORD_LOOP_WORDS = 22,
  BLOCK_COPY_WORDS = 5,
};

struct emitter {
  struct link *link;
  GArray *words;
  int arp;
  bool acc_is_zero;
  unsigned switches;     /* that must be on for the image to find its memory */
  unsigned wait_states;  /* of the slowest memory that it uses */
  unsigned unfed_cycles; /* at most, since reset or the last feeding */
};

enum job_kind { JOB_ZERO, JOB_COPY_TO_DATA, JOB_COPY_TO_PROGRAM };

struct job {
  enum job_kind kind;
  unsigned source, destination, size_words;
};

static void emit(struct emitter *emitter, struct isa_instruction instruction) {
  uint16_t words[ISA_MAX_WORDS];
  unsigned count = isa_encode(&instruction, words);
  g_array_append_vals(emitter->words, words, count);
  if (instruction.sets_arp)
    emitter->arp = instruction.next_arp;
}

static void emit_constant(struct emitter *emitter, enum isa_op op, unsigned constant) {
  emit(emitter, (struct isa_instruction){.op = op, .constant = (uint16_t)constant});
}

static struct isa_instruction indirect(enum isa_op op, enum isa_update update, int next_arp) {
  return (struct isa_instruction){.op = op,
                                  .indirect = true,
                                  .update = update,
                                  .sets_arp = next_arp != KEEP_ARP,
                                  .next_arp = next_arp == KEEP_ARP ? 0 : next_arp};
}

static void emit_indirect(struct emitter *emitter, enum isa_op op, enum isa_update update,
                          int next_arp, unsigned constant) {
  struct isa_instruction instruction = indirect(op, update, next_arp);
  instruction.constant = (uint16_t)constant;
  emit(emitter, instruction);
}

static void emit_direct(struct emitter *emitter, enum isa_op op, unsigned address,
                        unsigned constant) {
  emit(emitter, (struct isa_instruction){
                    .op = op, .offset = address % ISA_PAGE_WORDS, .constant = (uint16_t)constant});
}

static void emit_register_move(struct emitter *emitter, enum isa_op op, unsigned ar, int next_arp) {
  struct isa_instruction instruction = indirect(op, ISA_UPDATE_NONE, next_arp);
  instruction.ar = ar;
  emit(emitter, instruction);
}

static void emit_branch(struct emitter *emitter, enum isa_op op, int next_arp, unsigned target) {
  emit_indirect(emitter, op, op == ISA_BANZ ? ISA_UPDATE_DECREMENT : ISA_UPDATE_NONE, next_arp, 0);
  struct input_section *table = emitter->link->boot_table;
  struct relocation relocation = {.offset_words = emitter->words->len - 1,
                                  .type = COFF_RELWORD,
                                  .section = table,
                                  .addend = (int32_t)target};
  g_array_append_val(table->relocations, relocation);
}

static void load_register(struct emitter *emitter, unsigned ar, unsigned value) {
  emit(emitter, (struct isa_instruction){.op = value > UINT8_MAX ? ISA_LAR_LONG : ISA_LAR_IMM,
                                         .ar = ar,
                                         .constant = (uint16_t)value});
}

static void select_register(struct emitter *emitter, int ar) {
  if (emitter->arp != ar)
    emit_indirect(emitter, ISA_MAR, ISA_UPDATE_NONE, ar, 0);
}

static void repeat(struct emitter *emitter, unsigned count) {
  if (count > 1)
    emit_constant(emitter, ISA_RPT_IMM, count - 1);
}

/* Feeds the watchdog here if the work ahead, which comes back here often enough, calls for it. */
static void feed_before(struct emitter *emitter, unsigned accesses) {
  const struct device *device = emitter->link->device;
  unsigned key = device->watchdog_key_address;
  unsigned cycles = MIN(accesses * (1 + emitter->wait_states), FEED_AFTER_CYCLES + 1);
  emitter->unfed_cycles += cycles;
  if (!key || emitter->unfed_cycles <= FEED_AFTER_CYCLES)
    return;
  emit_constant(emitter, ISA_LDP_IMM, key / ISA_PAGE_WORDS);
  emit_direct(emitter, ISA_SPLK, key, WATCHDOG_FIRST_KEY);
  emit_direct(emitter, ISA_SPLK, key, WATCHDOG_SECOND_KEY);
  emitter->unfed_cycles = MIN(cycles, FEED_AFTER_CYCLES / 2);
}

static void emit_write(struct emitter *emitter, const struct device_write *write) {
  bool is_port = write->space == SPACE_IO;
  if (!is_port)
    load_register(emitter, WALKER, write->address);
  select_register(emitter, is_port ? STACK_POINTER : WALKER);
  if (write->keep_mask) {
    if (is_port)
      emit_indirect(emitter, ISA_IN, ISA_UPDATE_NONE, KEEP_ARP, write->address);
    emit_indirect(emitter, ISA_LACL, ISA_UPDATE_NONE, KEEP_ARP, 0);
    emit_constant(emitter, ISA_AND_IMM, write->keep_mask);
    emit_constant(emitter, ISA_OR_IMM, write->value);
  }
  emit_indirect(emitter, write->keep_mask ? ISA_SACL : ISA_SPLK, ISA_UPDATE_NONE, KEEP_ARP,
                write->keep_mask ? 0 : write->value);
  if (is_port)
    emit_indirect(emitter, ISA_OUT, ISA_UPDATE_NONE, KEEP_ARP, write->address);
}

static void note_windows(struct emitter *emitter, struct address at, unsigned size_words) {
  unsigned end = MIN(at.word + size_words, ISA_SPACE_WORDS);
  for (unsigned run_words; at.word < end; at.word += run_words) {
    const struct device_window *window =
        memory_run_at(emitter->link, at, end - at.word, &run_words);
    if (window) {
      emitter->switches |= window->needs_on;
      emitter->wait_states = MAX(emitter->wait_states, window->memory->wait_states);
    }
  }
}

static void note_memories(struct emitter *emitter) {
  FOR_EACH (segment, segment, emitter->link->segments) {
    if (segment_is_real(segment)) {
      note_windows(emitter, segment->run, segment->size_words);
      note_windows(emitter, segment->load, segment->size_words);
    }
  }
}

static void emit_set_up(struct emitter *emitter) {
  const struct device *device = emitter->link->device;
  unsigned switches = emitter->switches;
  for (unsigned i = 0; i < device->boot_write_count; i++) {
    const struct device_write *write = &device->boot_writes[i];
    if (!write->for_switches || write->for_switches & switches)
      emit_write(emitter, write);
  }
  if (switches & SWITCH_CNF && !emitter->link->settings.allows_shared_ram)
    emit_constant(emitter, ISA_SETC_CNF, 0);
}

/* No instruction copies within program space, so the words pass through the free stack. */
static void emit_program_block(struct emitter *emitter, const struct job *job, unsigned words) {
  unsigned distance = job->destination - job->source;
  select_register(emitter, STACK_POINTER);
  emit_register_move(emitter, ISA_SAR, STACK_POINTER, KEEP_ARP);
  emit_register_move(emitter, ISA_LAR, WALKER, WALKER);
  repeat(emitter, words);
  emit_indirect(emitter, ISA_TBLR, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
  emit_constant(emitter, ISA_SBRK, words);
  emit_constant(emitter, ISA_ADD_LONG, distance);
  repeat(emitter, words);
  emit_indirect(emitter, ISA_TBLW, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
  emit_constant(emitter, ISA_ADD_LONG, words - distance);
}

static void emit_block(struct emitter *emitter, const struct job *job, unsigned words) {
  if (job->kind == JOB_COPY_TO_PROGRAM) {
    emit_program_block(emitter, job, words);
    return;
  }
  repeat(emitter, words);
  emit_indirect(emitter, job->kind == JOB_ZERO ? ISA_SACL : ISA_TBLR, ISA_UPDATE_INCREMENT,
                KEEP_ARP, 0);
  if (job->kind == JOB_COPY_TO_DATA)
    emit_constant(emitter, ISA_ADD_LONG, words);
}

static void emit_loop(struct emitter *emitter, const struct job *job, unsigned block_words,
                      unsigned count) {
  if (count > 1)
    load_register(emitter, COUNTER, count - 1);
  unsigned top = emitter->words->len;
  int arp = emitter->arp;
  feed_before(emitter, block_words * count * BLOCK_ACCESSES_PER_WORD);
  emit_block(emitter, job, block_words);
  if (count > 1) {
    select_register(emitter, COUNTER);
    emit_branch(emitter, ISA_BANZ, arp, top);
  }
}

/* BLPD holds its source itself, which makes it the shortest for one or two blocks. */
static void emit_short_copy(struct emitter *emitter, const struct job *job) {
  feed_before(emitter, job->size_words * BLOCK_ACCESSES_PER_WORD);
  for (unsigned done = 0; done < job->size_words; done += MAX_REPEAT) {
    repeat(emitter, MIN(job->size_words - done, MAX_REPEAT));
    emit_indirect(emitter, ISA_BLPD, ISA_UPDATE_INCREMENT, KEEP_ARP, job->source + done);
  }
}

static void emit_job(struct emitter *emitter, const struct job *job) {
  enum { MAX_UNROLLED_BLOCKS = 4 };
  unsigned block_words = MAX_REPEAT;
  if (job->kind == JOB_COPY_TO_PROGRAM) {
    block_words = CLAMP(emitter->link->stack_words / 2, 1, MAX_BUFFER_WORDS);
    select_register(emitter, STACK_POINTER);
  } else {
    load_register(emitter, WALKER, job->destination);
    select_register(emitter, WALKER);
  }
  if (job->kind == JOB_COPY_TO_DATA && job->size_words <= MAX_UNROLLED_BLOCKS * MAX_REPEAT) {
    emit_short_copy(emitter, job);
    return;
  }
  if (job->kind != JOB_ZERO || !emitter->acc_is_zero)
    emit_constant(emitter, job->source > UINT8_MAX ? ISA_LACC_IMM : ISA_LACL_IMM, job->source);
  emitter->acc_is_zero = job->kind == JOB_ZERO;
  if (job->size_words >= block_words)
    emit_loop(emitter, job, block_words, job->size_words / block_words);
  if (job->size_words % block_words)
    emit_loop(emitter, job, job->size_words % block_words, 1);
}

bool boot_copies(const struct link *link, const struct segment *segment) {
  return link->boot_table && segment_is_loaded(segment) && segment_loads_apart(segment) &&
         segment->load.page == SPACE_PROGRAM && segment->run.page <= SPACE_DATA &&
         !segment->output->is_overlaid;
}

/* Code for RAM that data space shows too, as it does SARAM, is copied as data, which is faster. */
static void redirect_to_data(const struct link *link, struct job *job) {
  const struct device *device = link->device;
  unsigned run_words;
  const struct device_window *window = memory_run_at(
      link, (struct address){SPACE_PROGRAM, job->destination}, job->size_words, &run_words);
  for (unsigned i = 0; window && run_words == job->size_words && i < device->window_count; i++) {
    const struct device_window *view = &device->windows[i];
    unsigned offset = job->destination - window->origin + window->offset_words - view->offset_words;
    if (view->memory == window->memory && offset < view->size_words &&
        offset + run_words <= view->size_words && !windows_exclude_each_other(view, window) &&
        view ==
            device_window_at(device, SPACE_DATA, view->origin + offset, device->reset_switches)) {
      *job = (struct job){JOB_COPY_TO_DATA, job->source, view->origin + offset, run_words};
      return;
    }
  }
}

static void emit_copies(struct emitter *emitter) {
  FOR_EACH (segment, segment, emitter->link->segments) {
    if (!boot_copies(emitter->link, segment))
      continue;
    struct job job = {segment->run.page == SPACE_DATA ? JOB_COPY_TO_DATA : JOB_COPY_TO_PROGRAM,
                      segment->load.word, segment->run.word,
                      MIN(segment->size_words, ISA_SPACE_WORDS)};
    if (job.kind == JOB_COPY_TO_PROGRAM)
      redirect_to_data(emitter->link, &job);
    emit_job(emitter, &job);
  }
}

/* Reads TI's records as they come. It ends the table, and returns from within. */
static void emit_record_loop(struct emitter *emitter, unsigned table_words) {
  emit_constant(emitter, ISA_LACC_IMM, (unsigned)cinit_address(emitter->link));
  select_register(emitter, STACK_POINTER);
  unsigned next_record = emitter->words->len;
  emit_indirect(emitter, ISA_TBLR, ISA_UPDATE_NONE, KEEP_ARP, 0);
  emit_register_move(emitter, ISA_LAR, COUNTER, KEEP_ARP);
  emit_constant(emitter, ISA_ADD_IMM, 1);
  emit_indirect(emitter, ISA_TBLR, ISA_UPDATE_NONE, KEEP_ARP, 0);
  emit_register_move(emitter, ISA_LAR, WALKER, COUNTER);
  enum { BRANCH_AND_RETURN_WORDS = 4 };
  unsigned next_word = emitter->words->len + BRANCH_AND_RETURN_WORDS;
  emit_branch(emitter, ISA_BANZ, WALKER, next_word);
  select_register(emitter, STACK_POINTER);
  emit_constant(emitter, ISA_RET, 0);

  feed_before(emitter, table_words * RECORD_ACCESSES_PER_WORD);
  emit_constant(emitter, ISA_ADD_IMM, 1);
  emit_indirect(emitter, ISA_TBLR, ISA_UPDATE_INCREMENT, COUNTER, 0);
  emit_branch(emitter, ISA_BANZ, WALKER, next_word);
  emit_constant(emitter, ISA_ADD_IMM, 1);
  emit_branch(emitter, ISA_B, STACK_POINTER, next_record);
}

/* A few records are block copies, which take a tenth of the loop's time. So are many, if long. */
static bool copies_are_better(const struct link *link) {
  enum { WORDS_WORTH_A_COPY = 32 };
  unsigned count = link->cinit_records->len;
  return link->rewrites_cinit && (count * BLOCK_COPY_WORDS <= RECORD_LOOP_WORDS ||
                                  count * WORDS_WORTH_A_COPY <= link->cinit->size_words);
}

static void emit_records_and_return(struct emitter *emitter) {
  const struct link *link = emitter->link;
  if (link->cinit && !link->settings.loader_initializes && !copies_are_better(link)) {
    emit_record_loop(emitter, MIN(link->cinit->segment->size_words, ISA_SPACE_WORDS));
    return;
  }
  for (guint i = 0; i < link->cinit_records->len; i++) {
    const struct cinit_record *record = &g_array_index(link->cinit_records, struct cinit_record, i);
    unsigned source = section_load_address(link->cinit).word + record->offset_words;
    emit_job(emitter, &(struct job){JOB_COPY_TO_DATA, source, record->address, record->size_words});
  }
  select_register(emitter, STACK_POINTER);
  emit_constant(emitter, ISA_RET, 0);
}

void boot_table_build(struct link *link, const GArray *zero_spans) {
  g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(uint16_t));
  struct emitter emitter = {.link = link, .words = words, .arp = STACK_POINTER};
  g_array_set_size(link->boot_table->relocations, 0);
  note_memories(&emitter);
  emit_set_up(&emitter);
  for (guint i = 0; i < zero_spans->len; i++) {
    struct span span = g_array_index(zero_spans, struct span, i);
    emit_job(&emitter, &(struct job){JOB_ZERO, 0, span.start, span.end - span.start});
  }
  emit_copies(&emitter);
  emit_records_and_return(&emitter);
  link->boot_table->words = arena_copy(link->arena, words->data, words->len * sizeof(uint16_t));
  link->boot_table->size_words = words->len;
}
