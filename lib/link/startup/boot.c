/* The boot table, which is code (see boot_tables.h).
 *
 * Fills and copies are RPT instructions. Work of more than one block becomes a loop that AR3
 * counts, and then a shorter block for the rest. AR2 walks through data memory and ACC through
 * program memory. The watchdog is fed only where a running estimate of the cycles says that it may
 * be needed, so most programs never touch it. */
#include "startup.h"

#include "emitter.h"
#include "layout/layout.h"
#include "sections.h"
#include "symbols.h"

enum {
  MAX_BUFFER_WORDS = 64, /* of the stack, through which code is copied */
  COUNTER = 3,
  SECOND_WALKER = 4,
  /* A quarter of the watchdog's shortest period, which leaves main the rest. */
  FEED_AFTER_CYCLES = 32768,
  WATCHDOG_FIRST_KEY = 0x55,
  WATCHDOG_SECOND_KEY = 0xAA,
  /* Bounds on the bus accesses for one word, each of which may take a cycle and its wait states. */
  BLOCK_ACCESSES_PER_WORD = 6,
  RECORD_ACCESSES_PER_WORD = 16,
  MAX_UNROLLED_FILLS = 3,
  MIN_FILL_WORDS = 16, /* in one iteration of a loop, which then takes under half again as long */
};

struct boot {
  struct link *link;
  struct emitter *out;
  bool acc_is_zero;
  unsigned walker;       /* where the last job has left it, or 0 */
  unsigned switches;     /* that must be on for the image to find its memory */
  unsigned wait_states;  /* of the slowest memory that it uses */
  unsigned unfed_cycles; /* at most, since reset or the last feeding */
};

enum job_kind { JOB_ZERO, JOB_COPY_TO_DATA, JOB_COPY_TO_PROGRAM };

struct job {
  enum job_kind kind;
  unsigned source, destination, size_words;
};

static void emit_direct(struct emitter *emitter, enum isa_op op, unsigned address,
                        unsigned constant) {
  emitter_put(emitter, (struct isa_instruction){.op = op,
                                                .offset = address % ISA_PAGE_WORDS,
                                                .constant = (uint16_t)constant});
}

static void emit_branch(struct emitter *emitter, enum isa_op op, int next_arp, unsigned target) {
  emitter_indirect(emitter, op, op == ISA_BANZ ? ISA_UPDATE_DECREMENT : ISA_UPDATE_NONE, next_arp,
                   0);
  emitter_reference(emitter, emitter->section, target);
}

static void load_register(struct emitter *emitter, unsigned ar, unsigned value) {
  emitter_put(emitter,
              (struct isa_instruction){.op = value > UINT8_MAX ? ISA_LAR_LONG : ISA_LAR_IMM,
                                       .ar = ar,
                                       .constant = (uint16_t)value});
}

static void select_register(struct emitter *emitter, int ar) {
  if (emitter->arp != ar)
    emitter_indirect(emitter, ISA_MAR, ISA_UPDATE_NONE, ar, 0);
}

static void point_walker(struct boot *boot, unsigned address) {
  int distance = (int)address - (int)boot->walker;
  select_register(boot->out, WALKER);
  if (!boot->walker || ABS(distance) > UINT8_MAX)
    load_register(boot->out, WALKER, address);
  else if (distance)
    emitter_constant(boot->out, distance > 0 ? ISA_ADRK : ISA_SBRK, ABS(distance));
}

/* Feeds the watchdog here if the work ahead, which comes back here often enough, calls for it. */
static void feed_before(struct boot *boot, unsigned accesses) {
  const struct device *device = boot->link->device;
  unsigned key = device->watchdog_key_address;
  unsigned cycles = MIN(accesses * (1 + boot->wait_states), FEED_AFTER_CYCLES + 1);
  boot->unfed_cycles += cycles;
  if (!key || boot->unfed_cycles <= FEED_AFTER_CYCLES)
    return;
  emitter_constant(boot->out, ISA_LDP_IMM, key / ISA_PAGE_WORDS);
  emit_direct(boot->out, ISA_SPLK, key, WATCHDOG_FIRST_KEY);
  emit_direct(boot->out, ISA_SPLK, key, WATCHDOG_SECOND_KEY);
  boot->unfed_cycles = MIN(cycles, FEED_AFTER_CYCLES / 2);
}

static void emit_write(struct emitter *emitter, const struct device_write *write) {
  bool is_port = write->space == SPACE_IO;
  if (!is_port)
    load_register(emitter, WALKER, write->address);
  select_register(emitter, is_port ? STACK_POINTER : WALKER);
  if (write->keep_mask) {
    if (is_port)
      emitter_indirect(emitter, ISA_IN, ISA_UPDATE_NONE, KEEP_ARP, write->address);
    emitter_indirect(emitter, ISA_LACL, ISA_UPDATE_NONE, KEEP_ARP, 0);
    emitter_constant(emitter, ISA_AND_IMM, write->keep_mask);
    emitter_constant(emitter, ISA_OR_IMM, write->value);
  }
  emitter_indirect(emitter, write->keep_mask ? ISA_SACL : ISA_SPLK, ISA_UPDATE_NONE, KEEP_ARP,
                   write->keep_mask ? 0 : write->value);
  if (is_port)
    emitter_indirect(emitter, ISA_OUT, ISA_UPDATE_NONE, KEEP_ARP, write->address);
}

static void note_windows(struct boot *boot, struct address at, unsigned size_words) {
  unsigned end = MIN(at.word + size_words, ISA_SPACE_WORDS);
  for (unsigned run_words; at.word < end; at.word += run_words) {
    const struct device_window *window = memory_run_at(boot->link, at, end - at.word, &run_words);
    if (window) {
      boot->switches |= window->needs_on;
      boot->wait_states = MAX(boot->wait_states, window->memory->wait_states);
    }
  }
}

static void note_memories(struct boot *boot) {
  FOR_EACH (struct segment, segment, boot->link->segments) {
    if (segment_is_real(segment)) {
      note_windows(boot, segment->run, segment->size_words);
      note_windows(boot, segment->load, segment->size_words);
    }
  }
}

/* Another chip has other registers, so one that is only inferred is left as reset has set it. */
static void emit_set_up(struct boot *boot) {
  const struct device *device = boot->link->device;
  unsigned switches = boot->switches;
  for (unsigned i = 0; i < device->boot_write_count; i++) {
    const struct device_write *write = &device->boot_writes[i];
    if (!link_infers_device(boot->link) && (!write->for_switches || write->for_switches & switches))
      emit_write(boot->out, write);
  }
  if (switches & SWITCH_CNF && !boot->link->settings.allows_shared_ram)
    emitter_constant(boot->out, ISA_SETC_CNF, 0);
}

/* No instruction copies within program space, so the words pass through the free stack. */
static void emit_program_block(struct emitter *emitter, const struct job *job, unsigned words) {
  unsigned distance = job->destination - job->source;
  select_register(emitter, STACK_POINTER);
  emitter_register_move(emitter, ISA_SAR, STACK_POINTER, ISA_UPDATE_NONE, KEEP_ARP);
  emitter_register_move(emitter, ISA_LAR, WALKER, ISA_UPDATE_NONE, WALKER);
  emitter_repeat(emitter, words);
  emitter_indirect(emitter, ISA_TBLR, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
  emitter_constant(emitter, ISA_SBRK, words);
  emitter_constant(emitter, ISA_ADD_LONG, distance);
  emitter_repeat(emitter, words);
  emitter_indirect(emitter, ISA_TBLW, ISA_UPDATE_INCREMENT, KEEP_ARP, 0);
  emitter_constant(emitter, ISA_ADD_LONG, words - distance);
}

static void emit_block(struct emitter *emitter, const struct job *job, unsigned words) {
  if (job->kind == JOB_COPY_TO_PROGRAM) {
    emit_program_block(emitter, job, words);
    return;
  }
  emitter_repeat(emitter, words);
  emitter_indirect(emitter, job->kind == JOB_ZERO ? ISA_SACL : ISA_TBLR, ISA_UPDATE_INCREMENT,
                   KEEP_ARP, 0);
  if (job->kind == JOB_COPY_TO_DATA)
    emitter_constant(emitter, ISA_ADD_LONG, words);
}

static void emit_loop(struct boot *boot, const struct job *job, unsigned block_words,
                      unsigned count) {
  if (count > 1)
    load_register(boot->out, COUNTER, count - 1);
  unsigned top = boot->out->words->len;
  int arp = boot->out->arp;
  feed_before(boot, block_words * count * BLOCK_ACCESSES_PER_WORD);
  emit_block(boot->out, job, block_words);
  if (count > 1) {
    select_register(boot->out, COUNTER);
    emit_branch(boot->out, ISA_BANZ, arp, top);
  }
}

/* BLPD holds its source itself, which makes it the shortest for one or two blocks. */
static void emit_short_copy(struct boot *boot, const struct job *job) {
  feed_before(boot, job->size_words * BLOCK_ACCESSES_PER_WORD);
  for (unsigned done = 0; done < job->size_words; done += MAX_REPEAT) {
    emitter_repeat(boot->out, MIN(job->size_words - done, MAX_REPEAT));
    emitter_indirect(boot->out, ISA_BLPD, ISA_UPDATE_INCREMENT, KEEP_ARP, job->source + done);
  }
}

/* A size that leaves no rest saves the code for one. */
static unsigned fill_block_words(unsigned size_words) {
  for (unsigned rest = 0; rest <= 1; rest++) {
    for (unsigned words = MAX_REPEAT; words >= MIN_FILL_WORDS; words--) {
      if (size_words % words == rest && size_words / words <= UINT8_MAX)
        return words;
    }
  }
  return MAX_REPEAT;
}

static void emit_fill(struct boot *boot, const struct job *job) {
  if (!boot->acc_is_zero)
    emitter_constant(boot->out, ISA_LACL_IMM, 0);
  boot->acc_is_zero = true;
  unsigned left = job->size_words, block_words = fill_block_words(left);
  if (left > MAX_UNROLLED_FILLS * MAX_REPEAT) {
    emit_loop(boot, job, block_words, left / block_words);
    left %= block_words;
  }
  for (; left; left -= MIN(left, MAX_REPEAT))
    emit_loop(boot, job, MIN(left, MAX_REPEAT), 1);
}

static void emit_job(struct boot *boot, const struct job *job) {
  enum { MAX_UNROLLED_BLOCKS = 4 };
  unsigned block_words = MAX_REPEAT;
  if (job->kind == JOB_COPY_TO_PROGRAM) {
    block_words = CLAMP(boot->link->stack_words / 2, 1, MAX_BUFFER_WORDS);
    select_register(boot->out, STACK_POINTER);
  } else {
    point_walker(boot, job->destination);
  }
  boot->walker = job->kind == JOB_COPY_TO_PROGRAM ? 0 : job->destination + job->size_words;
  if (job->kind == JOB_ZERO)
    return emit_fill(boot, job);
  if (job->kind == JOB_COPY_TO_DATA && job->size_words <= MAX_UNROLLED_BLOCKS * MAX_REPEAT) {
    emit_short_copy(boot, job);
    return;
  }
  emitter_constant(boot->out, job->source > UINT8_MAX ? ISA_LACC_IMM : ISA_LACL_IMM, job->source);
  boot->acc_is_zero = false;
  if (job->size_words >= block_words)
    emit_loop(boot, job, block_words, job->size_words / block_words);
  if (job->size_words % block_words)
    emit_loop(boot, job, job->size_words % block_words, 1);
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

static void emit_copies(struct boot *boot) {
  FOR_EACH (struct segment, segment, boot->link->segments) {
    if (!boot_copies(boot->link, segment))
      continue;
    struct job job = {segment->run.page == SPACE_DATA ? JOB_COPY_TO_DATA : JOB_COPY_TO_PROGRAM,
                      segment->load.word, segment->run.word,
                      MIN(segment->size_words, ISA_SPACE_WORDS)};
    if (job.kind == JOB_COPY_TO_PROGRAM)
      redirect_to_data(boot->link, &job);
    emit_job(boot, &job);
  }
}

/* Reads TI's records as they come. It ends the table, and returns from within. */
static void emit_record_loop(struct boot *boot, unsigned table_words) {
  emitter_constant(boot->out, ISA_LACC_IMM, (unsigned)cinit_address(boot->link));
  select_register(boot->out, STACK_POINTER);
  unsigned next_record = boot->out->words->len;
  emitter_indirect(boot->out, ISA_TBLR, ISA_UPDATE_NONE, KEEP_ARP, 0);
  emitter_register_move(boot->out, ISA_LAR, COUNTER, ISA_UPDATE_NONE, KEEP_ARP);
  emitter_constant(boot->out, ISA_ADD_IMM, 1);
  emitter_indirect(boot->out, ISA_TBLR, ISA_UPDATE_NONE, KEEP_ARP, 0);
  emitter_register_move(boot->out, ISA_LAR, WALKER, ISA_UPDATE_NONE, COUNTER);
  enum { BRANCH_AND_RETURN_WORDS = 4 };
  unsigned next_word = boot->out->words->len + BRANCH_AND_RETURN_WORDS;
  emit_branch(boot->out, ISA_BANZ, WALKER, next_word);
  select_register(boot->out, STACK_POINTER);
  emitter_constant(boot->out, ISA_RET, 0);

  feed_before(boot, table_words * RECORD_ACCESSES_PER_WORD);
  emitter_constant(boot->out, ISA_ADD_IMM, 1);
  emitter_indirect(boot->out, ISA_TBLR, ISA_UPDATE_INCREMENT, COUNTER, 0);
  emit_branch(boot->out, ISA_BANZ, WALKER, next_word);
  emitter_constant(boot->out, ISA_ADD_IMM, 1);
  emit_branch(boot->out, ISA_B, STACK_POINTER, next_record);
}

/* The first half has been copied, and the walker is at the second. */
static void emit_unpacking(struct boot *boot, const struct cinit_record *record) {
  load_register(boot->out, SECOND_WALKER, record->address);
  load_register(boot->out, COUNTER, record->size_words / 2 - 1);
  emitter_constant(boot->out, ISA_CLRC_SXM, 0);
  select_register(boot->out, SECOND_WALKER);
  unsigned top = boot->out->words->len;
  feed_before(boot, record->size_words * RECORD_ACCESSES_PER_WORD);
  emitter_put(boot->out, (struct isa_instruction){.op = ISA_LACC,
                                                  .indirect = true,
                                                  .shift = CHAR_BIT,
                                                  .sets_arp = true,
                                                  .next_arp = WALKER});
  emitter_indirect(boot->out, ISA_SACH, ISA_UPDATE_INCREMENT, SECOND_WALKER, 0);
  emitter_constant(boot->out, ISA_LACL_IMM, UINT8_MAX);
  emitter_indirect(boot->out, ISA_AND, ISA_UPDATE_NONE, KEEP_ARP, 0);
  emitter_indirect(boot->out, ISA_SACL, ISA_UPDATE_INCREMENT, COUNTER, 0);
  emit_branch(boot->out, ISA_BANZ, SECOND_WALKER, top);
  boot->walker = record->address + record->size_words;
}

static void emit_record(struct boot *boot, const struct cinit_record *record, bool is_last) {
  if (record->size_words == 1) {
    point_walker(boot, record->address);
    feed_before(boot, BLOCK_ACCESSES_PER_WORD);
    emitter_indirect(boot->out, ISA_SPLK, ISA_UPDATE_INCREMENT, is_last ? STACK_POINTER : KEEP_ARP,
                     record->value);
    boot->walker = record->address + 1;
    return;
  }
  unsigned source = section_load_address(boot->link->cinit).word + record->offset_words;
  unsigned words = record->is_packed ? (record->size_words + 1) / 2 : record->size_words;
  emit_job(boot, &(struct job){JOB_COPY_TO_DATA, source, record->address, words});
  if (record->is_packed)
    emit_unpacking(boot, record);
}

static void emit_records_and_return(struct boot *boot) {
  const struct link *link = boot->link;
  for (guint i = 0; i < link->cinit_records->len; i++)
    emit_record(boot, &g_array_index(link->cinit_records, struct cinit_record, i),
                i + 1 == link->cinit_records->len);
  if (link->walks_cinit)
    return emit_record_loop(boot, MIN(link->cinit->segment->size_words, ISA_SPACE_WORDS));
  select_register(boot->out, STACK_POINTER);
  emitter_constant(boot->out, ISA_RET, 0);
}

void boot_table_build(struct link *link, const GArray *zero_spans) {
  struct emitter emitter = emitter_start(link->boot_table, STACK_POINTER);
  struct boot boot = {.link = link, .out = &emitter};
  note_memories(&boot);
  emit_set_up(&boot);
  for (guint i = 0; i < zero_spans->len; i++) {
    struct span span = g_array_index(zero_spans, struct span, i);
    emit_job(&boot, &(struct job){JOB_ZERO, 0, span.start, span.end - span.start});
  }
  emit_copies(&boot);
  emit_records_and_return(&boot);
  emitter_finish(&emitter, link->arena);
}
