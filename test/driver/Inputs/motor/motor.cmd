/* the memory of the board */
MEMORY {
  PAGE 0: FLASH: origin = 0x44, length = 0x7000
  PAGE 1: SARAM: origin = 0x800, length = 0x800
}
SECTIONS {
  .text: > FLASH PAGE 0
  .cinit: > FLASH PAGE 0
  .switch: > FLASH PAGE 0
  marks: > FLASH PAGE 0
  .const: load = FLASH PAGE 0, run = SARAM PAGE 1
  .bss: > SARAM PAGE 1
  .stack: > SARAM PAGE 1
}
