/* The registers of the TMS320LF2407A, under the names of TI's manuals.
 *
 * Addresses and bits agree with firmware that runs on real boards. They were not checked against
 * the data sheet. Flags marked "1 clears" must be written whole: |= would clear the others too. */
#ifndef LF2407A_H
#define LF2407A_H

#define CPU_HZ 40000000UL /* a 10 MHz crystal, multiplied by four */

#define REGISTER_AT(address) (*(volatile unsigned *)(address))
#define BIT(number) (1U << (number))

/* The core's six interrupt levels */
#define IMR REGISTER_AT(0x0004)
#define IFR REGISTER_AT(0x0006) /* 1 clears */
#define INT_LEVEL(level) BIT((level)-1)

/* System */
#define PIRQR(index) REGISTER_AT(0x7010 + (index))  /* 0 to 2 */
#define PIACKR(index) REGISTER_AT(0x7014 + (index)) /* 0 to 2 */
#define SCSR1 REGISTER_AT(0x7018)
#define SCSR1_PLL_TIMES_4 0x0000
#define SCSR1_ADC_CLOCK BIT(7)
#define SCSR1_SCI_CLOCK BIT(6)
#define SCSR1_SPI_CLOCK BIT(5)
#define SCSR1_CAN_CLOCK BIT(4)
#define SCSR1_EVB_CLOCK BIT(3)
#define SCSR1_EVA_CLOCK BIT(2)
#define SCSR1_ILLEGAL_ADDRESS BIT(0) /* 1 clears */
#define SCSR2 REGISTER_AT(0x7019)
#define DINR REGISTER_AT(0x701C)
#define PIVR REGISTER_AT(0x701E) /* which source raised the level that was just taken */
#define XINT1CR REGISTER_AT(0x7070)
#define XINT2CR REGISTER_AT(0x7071)

/* Wait states of the external bus, in I/O space */
ioport unsigned portFFFF;
#define WSGR portFFFF
#define WSGR_WAITS(program, data, io) ((program) | (data) << 3 | (io) << 6)

/* Watchdog. It runs from reset, and resets the chip unless it is fed or turned off. */
#define WDCNTR REGISTER_AT(0x7023)
#define WDKEY REGISTER_AT(0x7025)
#define WDCR REGISTER_AT(0x7029)
#define WDCR_DISABLE BIT(6)
#define WDCR_CHECK 0x0028 /* part of every write */
#define WATCHDOG_FEED() (WDKEY = 0x55, WDKEY = 0xAA)

/* Pins. A 1 in MCRx gives the pin to its peripheral. */
#define MCRA REGISTER_AT(0x7090)
#define MCRA_SCI_PINS (BIT(0) | BIT(1))
#define MCRB REGISTER_AT(0x7092)
#define MCRC REGISTER_AT(0x7094)
#define PADATDIR REGISTER_AT(0x7098)
#define PBDATDIR REGISTER_AT(0x709A)
#define PCDATDIR REGISTER_AT(0x709C)
#define PDDATDIR REGISTER_AT(0x709E)
#define PEDATDIR REGISTER_AT(0x7095)
#define PFDATDIR REGISTER_AT(0x7096)
#define PIN_HIGH(pin) BIT(pin)
#define PIN_OUTPUT(pin) BIT((pin) + 8)

/* Serial port */
#define SCICCR REGISTER_AT(0x7050)
#define SCICCR_BITS(count) ((count)-1)
#define SCICTL1 REGISTER_AT(0x7051)
#define SCICTL1_RUN BIT(5)
#define SCICTL1_TRANSMIT BIT(1)
#define SCICTL1_RECEIVE BIT(0)
#define SCIHBAUD REGISTER_AT(0x7052)
#define SCILBAUD REGISTER_AT(0x7053)
#define SCI_DIVISOR(baud) (CPU_HZ / 8 / (baud)-1)
#define SCICTL2 REGISTER_AT(0x7054)
#define SCICTL2_TX_READY BIT(7)
#define SCICTL2_TX_EMPTY BIT(6)
#define SCIRXST REGISTER_AT(0x7055)
#define SCIRXST_ERROR BIT(7)
#define SCIRXST_RX_READY BIT(6)
#define SCIRXEMU REGISTER_AT(0x7056)
#define SCIRXBUF REGISTER_AT(0x7057)
#define SCITXBUF REGISTER_AT(0x7059)
#define SCIPRI REGISTER_AT(0x705F)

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

/* ADC */
#define ADCTRL1 REGISTER_AT(0x70A0)
#define ADCTRL1_RESET BIT(14)
#define ADCTRL1_CONTINUOUS BIT(6)
#define ADCTRL1_CASCADE BIT(4)
#define ADCTRL2 REGISTER_AT(0x70A1)
#define ADCTRL2_SEQ1_RESET BIT(14)
#define ADCTRL2_SEQ1_START BIT(13)
#define ADCTRL2_SEQ1_BUSY BIT(12)
#define ADCTRL2_SEQ1_DONE BIT(9) /* 1 clears */
#define MAXCONV REGISTER_AT(0x70A2)
#define CHSELSEQ(number) REGISTER_AT(0x70A3 + (number)-1) /* 1 to 4 */
#define AUTO_SEQ_SR REGISTER_AT(0x70A7)
#define RESULT(index) REGISTER_AT(0x70A8 + (index)) /* 0 to 15; ten bits, left-justified */

/* Event manager A: timers 1 and 2, PWM, capture */
#define GPTCONA REGISTER_AT(0x7400)
#define T1CNT REGISTER_AT(0x7401)
#define T1CMPR REGISTER_AT(0x7402)
#define T1PR REGISTER_AT(0x7403)
#define T1CON REGISTER_AT(0x7404)
#define T2CNT REGISTER_AT(0x7405)
#define T2CMPR REGISTER_AT(0x7406)
#define T2PR REGISTER_AT(0x7407)
#define T2CON REGISTER_AT(0x7408)
#define COMCONA REGISTER_AT(0x7411)
#define ACTRA REGISTER_AT(0x7413)
#define DBTCONA REGISTER_AT(0x7415)
#define CMPR1 REGISTER_AT(0x7417)
#define CMPR2 REGISTER_AT(0x7418)
#define CMPR3 REGISTER_AT(0x7419)
#define CAPCONA REGISTER_AT(0x7420)
#define CAPFIFOA REGISTER_AT(0x7422)
#define CAP1FIFO REGISTER_AT(0x7423)
#define CAP2FIFO REGISTER_AT(0x7424)
#define CAP3FIFO REGISTER_AT(0x7425)
#define EVAIMRA REGISTER_AT(0x742C)
#define EVAIMRB REGISTER_AT(0x742D)
#define EVAIMRC REGISTER_AT(0x742E)
#define EVAIFRA REGISTER_AT(0x742F) /* in all three, 1 clears */
#define EVAIFRB REGISTER_AT(0x7430)
#define EVAIFRC REGISTER_AT(0x7431)

/* Event manager B: timers 3 and 4, PWM, capture */
#define GPTCONB REGISTER_AT(0x7500)
#define T3CNT REGISTER_AT(0x7501)
#define T3CMPR REGISTER_AT(0x7502)
#define T3PR REGISTER_AT(0x7503)
#define T3CON REGISTER_AT(0x7504)
#define T4CNT REGISTER_AT(0x7505)
#define T4CMPR REGISTER_AT(0x7506)
#define T4PR REGISTER_AT(0x7507)
#define T4CON REGISTER_AT(0x7508)
#define COMCONB REGISTER_AT(0x7511)
#define ACTRB REGISTER_AT(0x7513)
#define DBTCONB REGISTER_AT(0x7515)
#define CMPR4 REGISTER_AT(0x7517)
#define CMPR5 REGISTER_AT(0x7518)
#define CMPR6 REGISTER_AT(0x7519)
#define CAPCONB REGISTER_AT(0x7520)
#define CAPFIFOB REGISTER_AT(0x7522)
#define CAP4FIFO REGISTER_AT(0x7523)
#define CAP5FIFO REGISTER_AT(0x7524)
#define CAP6FIFO REGISTER_AT(0x7525)
#define EVBIMRA REGISTER_AT(0x752C)
#define EVBIMRB REGISTER_AT(0x752D)
#define EVBIMRC REGISTER_AT(0x752E)
#define EVBIFRA REGISTER_AT(0x752F) /* in all three, 1 clears */
#define EVBIFRB REGISTER_AT(0x7530)
#define EVBIFRC REGISTER_AT(0x7531)

/* Bits of TxCON */
#define TCON_COUNT_UP_DOWN 0x0800
#define TCON_COUNT_UP 0x1000
#define TCON_PRESCALE_LOG2(power) ((power) << 8)
#define TCON_ENABLE BIT(6)
#define TCON_COMPARE BIT(1)

/* Bits of EVxIMRA and EVxIFRA for timer 1 or 3, all on interrupt level 2 */
#define EV_TIMER_PERIOD BIT(7)
#define EV_TIMER_COMPARE BIT(8)
#define EV_TIMER_UNDERFLOW BIT(9)
#define EV_TIMER_OVERFLOW BIT(10)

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
