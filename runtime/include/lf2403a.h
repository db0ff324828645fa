/* The registers of the TMS320LF2403A: those of the LF2402A, with SPI and CAN. */
#ifndef __C2XX_LF2403A_H
#define __C2XX_LF2403A_H

#include <lf2402a.h>

#define SCSR1_SPI_CLOCK BIT(5)
#define SCSR1_CAN_CLOCK BIT(4)
#define PIVR_SPI 0x05
#define PIVR_CAN_MAILBOX 0x40
#define PIVR_CAN_ERROR 0x41

/* SPI */
#define SPICCR REGISTER_AT(0x7040)
#define SPICTL REGISTER_AT(0x7041)
#define SPISTS REGISTER_AT(0x7042)
#define SPIBRR REGISTER_AT(0x7044)
#define SPIRXEMU REGISTER_AT(0x7046)
#define SPIRXBUF REGISTER_AT(0x7047)
#define SPITXBUF REGISTER_AT(0x7048)
#define SPIDAT REGISTER_AT(0x7049)
#define SPIPRI REGISTER_AT(0x704F)

/* CAN */
#define CANMDER REGISTER_AT(0x7100)
#define CANTCR REGISTER_AT(0x7101)
#define CANRCR REGISTER_AT(0x7102)
#define CANMCR REGISTER_AT(0x7103)
#define CANBCR2 REGISTER_AT(0x7104)
#define CANBCR1 REGISTER_AT(0x7105)
#define CANESR REGISTER_AT(0x7106)
#define CANGSR REGISTER_AT(0x7107)
#define CANCEC REGISTER_AT(0x7108)
#define CANIFR REGISTER_AT(0x7109)
#define CANIMR REGISTER_AT(0x710A)
#define CANLAMH(index) REGISTER_AT(0x710B + 2 * (index)) /* 0 or 1 */
#define CANLAML(index) REGISTER_AT(0x710C + 2 * (index))

struct can_mailbox {
  unsigned id_low, id_high, control, reserved, data[4];
};
#define CAN_MAILBOX(index) (((volatile struct can_mailbox *)0x7200)[index]) /* 0 to 5 */

#endif
