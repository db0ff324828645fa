/* TI's access to the I/O ports 0 to 15. An `ioport` variable reaches any port, and faster. */
#ifndef __C2XX_IOPORTS_H
#define __C2XX_IOPORTS_H

#define inport(port, result) ((void)(*(result) = _in_port(port)))
#define outport(port, value) _out_port(port, value)
#define _inport(port) _in_port(port)
#define _outport(port, value) _out_port(port, value)

/* Any other port reads as 0, and is not written. */
int _in_port(int port);
void _out_port(int port, int value);

#define __C2XX_PORT(n)                                                                             \
  int _inport##n(void);                                                                            \
  void _outport##n(int value)
__C2XX_PORT(0);
__C2XX_PORT(1);
__C2XX_PORT(2);
__C2XX_PORT(3);
__C2XX_PORT(4);
__C2XX_PORT(5);
__C2XX_PORT(6);
__C2XX_PORT(7);
__C2XX_PORT(8);
__C2XX_PORT(9);
__C2XX_PORT(10);
__C2XX_PORT(11);
__C2XX_PORT(12);
__C2XX_PORT(13);
__C2XX_PORT(14);
__C2XX_PORT(15);
#undef __C2XX_PORT

#endif
