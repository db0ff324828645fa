/* The three address spaces.
 *
 * A byte for each address names its region, which says where the word is kept, how slow it is, and
 * whether an access needs more than a load or a store. Windows onto one memory share its words, so
 * SARAM and B0 look the same from both spaces. */
#include "core/core.h"

#include <math.h>
#include <string.h>

/* Where a memory's words start among the cells. Illegal addresses get the first 64K. */
static unsigned first_cell_of(const struct device *device, unsigned memory_index) {
  unsigned cell = ISA_SPACE_WORDS;
  for (unsigned i = 0; i < memory_index; i++)
    cell += device->memories[i].size_words;
  return cell;
}

/* Limited so that the accesses of an instruction can be summed in 32 bits. */
static uint32_t femtojoules(double nj) {
  enum { MAX_NJ = 800 };
  return (uint32_t)llround(CLAMP(nj, 0, MAX_NJ) * FEMTOJOULES_A_NANOJOULE);
}

static struct region region_from(const struct machine *m, const struct device_window *window,
                                 unsigned skipped_words) {
  const struct device_memory *memory = window->memory;
  unsigned offset = window->offset_words + skipped_words;
  unsigned in_block = offset % memory->block_words;
  unsigned cell = first_cell_of(m->device, memory->index) + offset;
  bool plain = memory->kind != MEMORY_REGISTERS && window->space != SPACE_IO;
  return (struct region){
      .words = m->bus.cells + cell,
      .origin = window->origin + skipped_words,
      .size_words = MIN(window->size_words - skipped_words, memory->block_words - in_block),
      .plain_reads = plain,
      .plain_writes = plain && memory->kind != MEMORY_FLASH,
      .window = window,
      .place.memory = memory->kind == MEMORY_EXTERNAL ? TIMING_EXTERNAL
                      : memory->kind == MEMORY_SARAM  ? TIMING_SARAM
                                                      : TIMING_ON_CHIP,
      .place.wait_states = memory->wait_states,
      .place.block = cell - in_block,
      .read_fj = femtojoules(memory->read_nj),
      .write_fj = femtojoules(memory->write_nj),
  };
}

static void power_up(struct machine *m, const struct device_memory *memory) {
  enum { ERASED_FLASH = 0xFFFF };
  uint16_t word = memory->kind == MEMORY_FLASH       ? ERASED_FLASH
                  : memory->kind == MEMORY_REGISTERS ? 0
                                                     : m->fill;
  uint16_t *words = m->bus.cells + first_cell_of(m->device, memory->index);
  for (unsigned i = 0; word && i < memory->size_words; i++)
    words[i] = word;
}

static void map_regions(struct bus *bus) {
  memset(bus->region_at, 0, sizeof bus->region_at);
  for (unsigned i = bus->region_count - 1; i > 0; i--) { /* the first window wins */
    const struct region *region = &bus->regions[i];
    const struct device_window *window = region->window;
    if (!(window->needs_on & ~bus->switches) && !(window->needs_off & bus->switches))
      memset(&bus->region_at[window->space][region->origin], (int)i, region->size_words);
  }
}

bool bus_init(struct machine *machine) {
  const struct device *device = machine->device;
  struct bus *bus = &machine->bus;
  bus->cell_count = first_cell_of(device, device->memory_count);
  bus->cells = g_new0(uint16_t, bus->cell_count);
  bus->regions[bus->region_count++] =
      (struct region){.words = bus->cells, .size_words = ISA_SPACE_WORDS};
  for (unsigned i = 0; i < device->window_count; i++)
    for (unsigned done = 0; done < device->windows[i].size_words;) {
      if (bus->region_count == BUS_MAX_REGIONS) {
        diag_error(machine->diag, NOWHERE, "device %s has more than %d windows and SARAM blocks",
                   device->name, BUS_MAX_REGIONS - 1);
        return false;
      }
      bus->regions[bus->region_count] = region_from(machine, &device->windows[i], done);
      done += bus->regions[bus->region_count++].size_words;
    }
  for (unsigned i = 0; i < device->memory_count; i++)
    power_up(machine, &device->memories[i]);

  bus->switches = device->reset_switches;
  map_regions(bus);
  return true;
}

void bus_release(struct bus *bus) {
  g_free(bus->cells);
}

void bus_set_switches(struct machine *machine, unsigned mask, unsigned switches) {
  struct bus *bus = &machine->bus;
  if (!((bus->switches ^ switches) & mask))
    return;
  bus->switches = (bus->switches & ~mask) | (switches & mask);
  map_regions(bus);
  core_forget_costs(machine);
}

void bus_set_wait_register(struct machine *machine, uint16_t value) {
  struct bus *bus = &machine->bus;
  bus->wait_register = value;
  for (unsigned i = 1; i < bus->region_count; i++) {
    const struct device_memory *memory = bus->regions[i].window->memory;
    if (memory->wait_bits)
      bus->regions[i].place.wait_states =
          value >> memory->wait_shift & ((1U << memory->wait_bits) - 1);
  }
  core_forget_costs(machine);
}

static bool is_wait_register(const struct machine *m, enum space space, uint16_t address) {
  return space == SPACE_IO && address && address == m->device->wait_register_address;
}

static const uint16_t *core_register(const struct machine *m, enum space space, uint16_t address) {
  if (is_wait_register(m, space, address))
    return &m->bus.wait_register;
  if (space != SPACE_DATA)
    return NULL;
  return address == ADDRESS_IMR    ? &m->cpu.imr
         : address == ADDRESS_IFR  ? &m->cpu.ifr
         : address == ADDRESS_GREG ? &m->cpu.greg
                                   : NULL;
}

static void write_core_register(struct machine *m, enum space space, uint16_t address,
                                uint16_t value) {
  if (is_wait_register(m, space, address))
    bus_set_wait_register(m, value);
  else if (address == ADDRESS_IMR)
    machine_set_interrupts(m, value, m->cpu.ifr);
  else if (address == ADDRESS_IFR)
    machine_set_interrupts(m, m->cpu.imr, m->cpu.ifr & ~value);
  else
    m->cpu.greg = value;
}

static uint16_t read_register(struct machine *m, enum space space, uint16_t address, bool quietly) {
  const uint16_t *own = core_register(m, space, address);
  if (own)
    return *own;
  uint16_t value = *bus_cell(&m->bus, space, address);
  m->outside.read(m->outside.context, space, address, quietly, &value);
  return value;
}

void bus_access_illegally(struct machine *machine, const char *verb, enum space space,
                          uint16_t address) {
  if (!machine_has_code(machine, VECTOR_NMI * VECTOR_WORDS)) {
    machine_fault(machine, "%s the illegal %s address 0x%04x, where %s has no memory", verb,
                  space_name(space), address, machine->device->name);
    return;
  }
  machine_warn(machine, "%s the illegal %s address 0x%04x raises NMI", verb, space_name(space),
               address);
  machine->outside.illegal_access(machine->outside.context);
  machine_request_nmi(machine);
}

uint16_t bus_read_special(struct machine *machine, enum space space, uint16_t address) {
  if (bus_region(&machine->bus, space, address)->window)
    return read_register(machine, space, address, false);
  bus_access_illegally(machine, "reading", space, address);
  return 0;
}

void bus_write_special(struct machine *machine, enum space space, uint16_t address,
                       uint16_t value) {
  const struct device_window *window = bus_region(&machine->bus, space, address)->window;
  if (!window) {
    bus_access_illegally(machine, "writing", space, address);
  } else if (window->memory->kind == MEMORY_FLASH) {
    machine_warn(machine, "writing 0x%04x in flash has no effect", address);
  } else {
    if (core_register(machine, space, address))
      write_core_register(machine, space, address, value);
    *bus_cell(&machine->bus, space, address) = value;
    machine->outside.write(machine->outside.context, space, address, value);
  }
}

static bool is_register(const struct region *region) {
  return region->window && !region->plain_reads;
}

uint16_t bus_peek(struct machine *machine, enum space space, uint16_t address) {
  if (is_register(bus_region(&machine->bus, space, address)))
    return read_register(machine, space, address, true);
  return *bus_cell(&machine->bus, space, address);
}

void bus_poke(struct machine *machine, enum space space, uint16_t address, uint16_t value) {
  const struct region *region = bus_region(&machine->bus, space, address);
  if (is_register(region))
    bus_write_special(machine, space, address, value);
  else if (region->window)
    *bus_cell(&machine->bus, space, address) = value;
  if (space == SPACE_DATA)
    machine_notify(machine, &(struct step){.kind = STEP_HOST_WRITE, .address = address});
}
