/* A machine's life: loading, reset, and the requests that reach the core from outside. */
#include "core/core.h"

#include "c2xx/hex.h"
#include "c2xx/semihost.h"

#include <string.h>

static bool load_block(struct machine *m, const struct hex_block *block) {
  enum space space = (enum space)block->page;
  for (uint32_t i = 0, address = block->address; i < block->size_words; i++, address++) {
    if (address >= ISA_SPACE_WORDS || !bus_region(&m->bus, space, address)->window) {
      diag_error(m->diag, IN_FILE(m->program->image->name),
                 "section %s loads a word at %s address 0x%04x, where %s has no memory; "
                 "--device names another chip",
                 block->section, space_name(space), address, m->device->name);
      return false;
    }
    *bus_cell(&m->bus, space, address) = block->words[i];
    if (space == SPACE_PROGRAM)
      m->traps[address] &= ~TRAP_NO_CODE;
    else if (space == SPACE_DATA)
      machine_notify(m, &(struct step){.kind = STEP_HOST_WRITE, .address = address});
  }
  return true;
}

bool machine_load(struct machine *machine) {
  const GArray *blocks = hex_blocks_to_load(machine->diag, machine->program->image);
  for (unsigned i = 0; blocks && i < blocks->len; i++)
    if (!load_block(machine, &g_array_index(blocks, struct hex_block, i)))
      return false;
  return blocks;
}

static bool set_trap(struct machine *m, const char *symbol_name, enum trap trap) {
  const struct coff_symbol *symbol = coff_find_symbol(m->program->image, symbol_name);
  if (symbol)
    m->traps[(uint16_t)symbol->value] |= trap;
  return symbol != NULL;
}

static void set_traps(struct machine *m) {
  memset(m->traps, TRAP_NO_CODE, sizeof m->traps);
  m->has_main = set_trap(m, "_main", TRAP_MAIN);
  set_trap(m, SEMIHOST_EXIT_SYMBOL, TRAP_EXIT);
  /* TI's library has the same label for requests of another form, which lie in this buffer. Ours
   * has the buffer too, for objects that name it. */
  if (!coff_find_symbol(m->program->image, "__CIOBUF_") ||
      coff_find_symbol(m->program->image, "___c2xx_host"))
    set_trap(m, SEMIHOST_REQUEST_SYMBOL, TRAP_REQUEST);
}

struct machine *machine_new(struct diagnostics *diag, const struct device *device,
                            struct program *program, uint16_t fill) {
  struct machine *machine = g_new0(struct machine, 1);
  machine->diag = diag;
  machine->device = device;
  machine->program = program;
  machine->fill = fill;
  machine->clock_hz = device->clock_hz;
  machine->now = machine->paused_at = NEVER;
  machine->warned = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_destroy);
  machine->early_words = g_hash_table_new(NULL, NULL);
  machine->alarms = g_ptr_array_new();
  machine->observers = g_array_new(false, false, sizeof(struct observer));
  machine->slots = g_new0(struct slot, ISA_SPACE_WORDS);
  machine->costed_addresses = g_array_new(false, false, sizeof(uint16_t));
  set_traps(machine);
  if (bus_init(machine))
    return machine;
  machine_free(machine);
  return NULL;
}

void machine_free(struct machine *machine) {
  if (!machine)
    return;
  bus_release(&machine->bus);
  g_hash_table_destroy(machine->warned);
  g_hash_table_destroy(machine->early_words);
  g_ptr_array_unref(machine->alarms);
  g_array_unref(machine->observers);
  g_free(machine->slots);
  g_array_unref(machine->costed_addresses);
  g_free(machine);
}

void machine_reset(struct machine *machine) {
  struct cpu *cpu = &machine->cpu;
  cpu->pc = cpu->pm = cpu->ifr = cpu->imr = cpu->greg = 0;
  cpu->ov = cpu->cnf = false;
  cpu->intm = cpu->sxm = cpu->c = cpu->xf = true;
  machine->repeat_passes = 0;
  machine->unmasked_at = NEVER;
  machine->asleep = machine->nmi_pending = machine->reset_pending = false;
  machine->in_main = !machine->has_main;
  bus_set_switches(machine, ~0U, machine->device->reset_switches);
  if (machine->device->wait_register_address)
    bus_set_wait_register(machine, machine->device->wait_register_reset);
  machine->outside.reset(machine->outside.context);
  machine_notify(machine, &(struct step){.kind = STEP_RESET});
}

void machine_set_variable(struct machine *machine, uint16_t address, uint16_t value) {
  const struct coff_section *stack = machine->program->stack;
  bus_poke(machine, SPACE_DATA, address, value);
  if (!machine->in_main && bus_region(&machine->bus, SPACE_DATA, address)->plain_writes &&
      !(stack && address - stack->run_address < stack->size_words))
    g_hash_table_insert(machine->early_words, GUINT_TO_POINTER(address), GUINT_TO_POINTER(value));
}

static gboolean set_again(void *address, void *value, void *machine) {
  bus_poke(machine, SPACE_DATA, GPOINTER_TO_UINT(address), GPOINTER_TO_UINT(value));
  return true;
}

void machine_begin_main(struct machine *machine) {
  machine->in_main = true;
  machine->main_cycle = machine->resets ? machine->main_cycle : machine->cycles;
  g_hash_table_foreach_remove(machine->early_words, set_again, machine);
}

bool machine_has_code(const struct machine *machine, uint16_t address) {
  uint16_t word = *bus_cell(&machine->bus, SPACE_PROGRAM, address);
  bool is_blank = word == machine->fill || word == 0 || word == UINT16_MAX;
  return !(machine->traps[address] & TRAP_NO_CODE) || !is_blank;
}

void machine_observe_landmarks(struct machine *machine,
                               void (*observe)(void *, const struct step *), void *context) {
  g_array_append_val(machine->observers, ((struct observer){observe, context}));
}

void machine_observe(struct machine *machine, void (*observe)(void *, const struct step *),
                     void *context) {
  machine_observe_landmarks(machine, observe, context);
  machine->shows_every_step = true;
}

void machine_add_alarm(struct machine *machine, struct alarm *alarm, void (*ring)(void *),
                       void *context) {
  *alarm = (struct alarm){.due = NEVER, .ring = ring, .context = context};
  g_ptr_array_add(machine->alarms, alarm);
}

void machine_set_alarm(struct machine *machine, struct alarm *alarm, uint64_t due) {
  alarm->due = due;
  machine->deadline = MIN(machine->deadline, due);
}

void machine_stop(struct machine *machine, enum stop reason) {
  machine->stop = MAX(machine->stop, reason);
  machine_alert(machine);
}

/* The slot learns again whether it can be quick. */
static void set_pause_trap(struct machine *m, bool is_set) {
  uint8_t *traps = &m->traps[m->pause_address];
  *traps = is_set ? *traps | TRAP_PAUSE : *traps & ~TRAP_PAUSE;
  m->slots[m->pause_address].quickness = QUICK_NOT;
  m->slots[m->pause_address].cycles = 0;
}

void machine_pause_at_address(struct machine *machine, uint16_t address) {
  machine->pause_address = address;
  set_pause_trap(machine, true);
}

void machine_meet_event(struct machine *machine) {
  machine->has_met_event = true;
  machine_stop(machine, STOP_PAUSE);
}

void machine_forget_events(struct machine *machine) {
  set_pause_trap(machine, false);
  machine->pause_level = machine->pause_timer_event = 0;
  machine->has_met_event = false;
}

void machine_set_interrupts(struct machine *machine, uint16_t imr, uint16_t ifr) {
  enum { ALL_LEVELS = (1 << INTERRUPT_LEVELS) - 1 };
  struct cpu *cpu = &machine->cpu;
  unsigned raised = imr & ifr & ALL_LEVELS & ~(cpu->imr & cpu->ifr);
  cpu->imr = imr & ALL_LEVELS;
  cpu->ifr = ifr & ALL_LEVELS;
  for (unsigned bit = 0; raised >> bit; bit++)
    if (raised >> bit & 1)
      machine->raised_at[bit] = machine_now(machine);
  if (raised)
    machine_alert(machine);
}

void machine_request_nmi(struct machine *machine) {
  machine->nmi_pending = true;
  machine_alert(machine);
}

void machine_request_reset(struct machine *machine) {
  machine->reset_pending = true;
  machine_alert(machine);
}
