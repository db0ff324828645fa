/* The memory of an LF2407A with external RAM, as projects declare it. */
MEMORY
{
  PAGE 0: VECS:    org = 00000h, len = 00040h
          FLASH:   org = 00044h, len = 07FBCh
          PSARAM:  org = 08000h, len = 00800h
          EXTPROG: org = 08800h, len = 07600h
          PB0:     org = 0FF00h, len = 00100h
  PAGE 1: B2:      org = 00060h, len = 00020h
          B0:      org = 00200h, len = 00100h
          B1:      org = 00300h, len = 00100h
          SARAM:   org = 00800h, len = 00800h
          EXTDATA: org = 08000h, len = 08000h
}
