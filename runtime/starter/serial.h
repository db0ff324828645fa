/* Text on the serial port: 19200 baud, 8 bits, no parity. */
#ifndef SERIAL_H
#define SERIAL_H

void serial_start(void);

/* Returns when the last character has left. */
void serial_write(const char *text);

#endif
