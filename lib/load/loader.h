/* The host's side of a load.
 *
 * The boot ROM takes one block, unchecked, and runs it. We give it our first stage
 * (runtime/board/first_stage.asm), which then takes the image in blocks with a CRC. If the image
 * needs the RAM that the stage is in, the stage first loads a copy of itself elsewhere. */
#ifndef C2XX_LOAD_LOADER_H
#define C2XX_LOAD_LOADER_H

#include "c2xx/device.h"
#include "c2xx/hex.h"

/* Each has two equal bytes, so the ROM reads them right in either order. */
enum { PACKET_ADDRESS = 0x8080, PACKET_WORDS = 0x0101 };
enum { ROM_BAUD = 38400, B0_AS_DATA = 0x0200, B0_AS_PROGRAM = 0xFF00 };

/* port.c */

struct port {
  struct diagnostics *diag; /* after any error, nothing more is sent or received */
  const char *path;
  int descriptor;
  unsigned latency_ms; /* the longest that the line may hold a byte back, both ways together */
};

bool port_open(struct port *port);
void port_close(struct port *port);
bool port_knows_baud(unsigned baud);
bool port_set_baud(struct port *port, unsigned baud);
bool port_send(struct port *port, const void *bytes, size_t count);
/* Returns how many came before the line was quiet for `wait_ms`. */
size_t port_receive(struct port *port, uint8_t *bytes, size_t count, unsigned wait_ms);
/* How long to wait for an answer that is sure to come, after sending so many bytes. */
unsigned port_patience_ms(const struct port *port, size_t sent_bytes);
/* Sends `count` zeros, and discards all answers. Returns the last, or -1 if there was none. */
int port_flush_with_zeros(struct port *port, size_t count);

/* stage.c */

struct stage {
  struct coff_object *object;
  struct coff_section *start, *swapped, *body, *variables;
  bool maps_external_memory; /* at program address 0, in place of flash */
};

bool stage_read(struct diagnostics *diag, struct stage *stage);
/* Where the body lies in the ROM's packet. */
unsigned stage_first_address(const struct stage *stage);
/* Relocates the stage's words, in place. */
void stage_move(struct stage *stage, unsigned address, unsigned variables_address);
void stage_make_packet(const struct stage *stage, uint16_t words[PACKET_WORDS]);

/* plan.c */

enum { EXIT_WORDS = 3 };

struct plan {
  GArray *blocks; /* of struct hex_block; the image owns it */
  unsigned total_words;
  unsigned stage_address, variables_address; /* while the image is loaded */
  unsigned exit_address; /* of code that gives B0 back to data space, if the stage is there */
};

bool load_plan_make(struct diagnostics *diag, const struct coff_object *image,
                    const struct device *device, const struct stage *stage, struct plan *plan);

/* rom.c */

bool rom_greet(struct port *port, unsigned timeout_s);
bool rom_send_packet(struct port *port, const uint16_t words[PACKET_WORDS]);

/* transfer.c: requests to the first stage */

enum { MAX_TRANSFER_WORDS = 256 };

struct transfer {
  struct port *port;
  unsigned retries; /* so far */
};

/* A block has at most MAX_TRANSFER_WORDS. */
bool transfer_write(struct transfer *transfer, const struct hex_block *block);
bool transfer_verify(struct transfer *transfer, const struct hex_block *block);
bool transfer_run(struct transfer *transfer, unsigned address, bool sets_cnf);

/* console.c */

/* Joins the port to the standard streams, until Ctrl-C or, unless it is NULL, that text. */
bool console_serve(struct port *port, const char *until);

#endif
