-e start
MEMORY {
  PAGE 0: LOW: org = 0, len = 0x40  HIGH: org = 0x7FF5, len = 0x100
  PAGE 1: RAM: org = 0x300, len = 0x100
}
SECTIONS { vectors: > LOW PAGE 0  table: > HIGH PAGE 0  values: > RAM PAGE 1 }
