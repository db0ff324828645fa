# make builds firmware.out, and firmware.hex for a flash programmer. make run simulates it.

CC = c2xx-cc
HEX = c2xx-hex
SIM = c2xx-sim
CFLAGS = -O2 -g -Wall
LDFLAGS = --device=lf2407a --map=firmware.map

OBJECTS = vectors.obj main.obj serial.obj tick.obj

all: firmware.hex

firmware.hex: firmware.out
	$(HEX) $< -o $@

firmware.out: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

# A change of the options here rebuilds everything.
$(OBJECTS): Makefile

%.obj: %.c
	$(CC) $(CFLAGS) -MMD -MP -c $< -o $@

%.obj: %.asm
	$(CC) -MMD -MP -c $< -o $@

run: firmware.out
	$(SIM) $<

clean:
	$(RM) firmware.out firmware.hex firmware.map $(OBJECTS) $(OBJECTS:.obj=.d)

.PHONY: all run clean
-include $(OBJECTS:.obj=.d)
