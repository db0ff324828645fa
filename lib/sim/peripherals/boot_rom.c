/* The LF240x's serial boot ROM, after SPRU357, appendix C.
 *
 * Its code is not ours to have, so the processor sleeps while this model works the serial port
 * through its registers. The ROM takes no addresses here, and runs only at power-up. */
#include "peripherals/boot_rom.h"

#include <math.h>

enum {
  SCSR1 = 0x7018,
  WDKEY = 0x7025,
  SCICCR = 0x7050,
  SCICTL1,
  SCIHBAUD,
  SCILBAUD,
  SCICTL2,
  SCIRXST,
  SCIRXBUF = 0x7057,
  SCITXBUF = 0x7059,
  MCRA = 0x7090,
};
enum { RX_READY = 1 << 6, TX_READY = 1 << 7 };
enum { BAUD = 38400, PROBE = 0x0D, PROBES_TO_LOCK = 9, MAX_WRONG_CHARACTERS = 3 };
enum { B0_FROM = 0xFE00, HEADER_WORDS = 2 };

static const double clocks_hz[] = {40e6, 30e6, 28e6, 24e6, 20e6, 16e6};

struct boot_rom {
  struct machine *machine;
  struct alarm alarm;
  unsigned switches;
  unsigned guess; /* in clocks_hz */
  unsigned probes, wrong_characters;
  unsigned bytes; /* of the packet */
  uint16_t word, destination, length;
};

static void put(struct boot_rom *rom, uint16_t address, uint16_t value) {
  bus_poke(rom->machine, SPACE_DATA, address, value);
}

static unsigned first_guess(const struct boot_rom *rom) {
  return rom->switches & BOOT_ROM_NO_40MHZ ? 1 : 0;
}

static void set_divisor(struct boot_rom *rom) {
  unsigned divisor = lround(clocks_hz[rom->guess] / (8 * BAUD)) - 1;
  put(rom, SCIHBAUD, divisor >> CHAR_BIT);
  put(rom, SCILBAUD, divisor & UINT8_MAX);
}

/* At a rate that is off by more than 3%, every character is taken to arrive wrong. */
static void look_for_rate(struct boot_rom *rom, uint8_t character) {
  if (character == PROBE && fabs(clocks_hz[rom->guess] / rom->machine->clock_hz - 1) < 0.03) {
    if (++rom->probes == PROBES_TO_LOCK)
      put(rom, SCITXBUF, rom->switches & BOOT_ROM_OTHER_ACK ? 0x55 : 0xAA);
    return;
  }
  rom->probes = 0;
  if (++rom->wrong_characters > MAX_WRONG_CHARACTERS) {
    rom->wrong_characters = 0;
    rom->guess = rom->guess + 1 < G_N_ELEMENTS(clocks_hz) ? rom->guess + 1 : first_guess(rom);
    set_divisor(rom);
  }
}

static void leave_dirt(struct boot_rom *rom) {
  enum { DIRT = 0x5A5A, DARAM_END = 0x400 };
  struct machine *m = rom->machine;
  for (unsigned address = 0; address < DARAM_END; address++) {
    const struct device_window *window = bus_region(&m->bus, SPACE_DATA, address)->window;
    if (window && window->memory->kind == MEMORY_DARAM)
      put(rom, address, DIRT);
  }
  for (unsigned i = 0; i < ISA_AR_COUNT; i++)
    m->cpu.ar[i] = DIRT;
  m->cpu.acc = m->cpu.p = INT32_MAX;
  m->cpu.dp = DIRT / ISA_PAGE_WORDS;
  m->cpu.arp = 5;
  m->cpu.pm = 3;
  m->cpu.ovm = m->cpu.ov = true;
}

/* Returns whether the packet is complete. */
static bool take_word(struct boot_rom *rom, unsigned index) {
  struct machine *m = rom->machine;
  if (index == 0) {
    rom->destination = rom->word;
    m->cpu.cnf = rom->destination >= B0_FROM;
    bus_set_switches(m, SWITCH_CNF, m->cpu.cnf ? SWITCH_CNF : 0);
    return false;
  }
  if (index == 1)
    rom->length = rom->word;
  else
    bus_write(m, SPACE_PROGRAM, rom->destination + index - HEADER_WORDS, rom->word);
  unsigned size_words = rom->length + !!(rom->switches & BOOT_ROM_PLUS_ONE);
  return index + 1 == HEADER_WORDS + size_words;
}

static bool take_character(struct boot_rom *rom, uint8_t character) {
  if (rom->probes < PROBES_TO_LOCK) {
    look_for_rate(rom, character);
    return false;
  }
  put(rom, SCITXBUF, character);
  rom->word = rom->switches & BOOT_ROM_LOW_FIRST ? rom->word >> CHAR_BIT | character << CHAR_BIT
                                                 : rom->word << CHAR_BIT | character;
  return ++rom->bytes % ISA_WORD_BYTES == 0 && take_word(rom, rom->bytes / ISA_WORD_BYTES - 1);
}

static void poll_port(void *context) {
  struct boot_rom *rom = context;
  struct machine *m = rom->machine;
  put(rom, WDKEY, 0x55);
  put(rom, WDKEY, 0xAA);
  if (!(bus_peek(m, SPACE_DATA, SCIRXST) & RX_READY &&
        bus_peek(m, SPACE_DATA, SCICTL2) & TX_READY &&
        take_character(rom, bus_read(m, SPACE_DATA, SCIRXBUF)))) {
    machine_set_alarm(m, &rom->alarm, machine_now(m) + 1 + (uint64_t)(2 * m->clock_hz / BAUD));
    return;
  }
  if (rom->switches & BOOT_ROM_DIRTY)
    leave_dirt(rom);
  m->cpu.pc = rom->destination;
  m->asleep = false;
}

bool boot_rom_start(struct arena *arena, struct machine *machine, unsigned switches) {
  if (!device_has_peripheral(machine->device, "system") ||
      !device_has_peripheral(machine->device, "sci")) {
    diag_error(machine->diag, NOWHERE, "--boot-rom: the device %s has no serial boot ROM",
               machine->device->name);
    return false;
  }
  struct boot_rom *rom = ARENA_NEW(arena, struct boot_rom);
  *rom = (struct boot_rom){.machine = machine, .switches = switches};
  rom->guess = first_guess(rom);
  put(rom, SCSR1, 0x0040);  /* the port's clock, and the PLL at times 4 */
  put(rom, MCRA, 0x0003);   /* its pins */
  put(rom, SCICCR, 0x0007); /* 8 bits */
  set_divisor(rom);
  put(rom, SCICTL1, 0x0023); /* running, both ways */
  machine->asleep = true;
  machine_add_alarm(machine, &rom->alarm, poll_port, rom);
  machine_set_alarm(machine, &rom->alarm, 0);
  return true;
}
