/* The registers of the TMS320LF2402A, under the names of TI's manuals. Every larger LF240xA has
 * them too, and its header adds to this one.
 *
 * Addresses and most bits agree with firmware that runs on real boards; the rest is from memory.
 * Nothing was checked against the data sheet. Flags marked "1 clears" must be written whole: |=
 * would clear the others too. */
#ifndef __C2XX_LF2402A_H
#define __C2XX_LF2402A_H

#ifndef CPU_HZ
#define CPU_HZ 40000000UL /* a 10 MHz crystal, multiplied by four */
#endif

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
#define SCSR1_EVA_CLOCK BIT(2)
#define SCSR1_ILLEGAL_ADDRESS BIT(0) /* 1 clears */
#define SCSR2 REGISTER_AT(0x7019)
#define DINR REGISTER_AT(0x701C)
#define PIVR REGISTER_AT(0x701E) /* which source raised the level that was just taken */
#define PIVR_PHANTOM 0x00
#define PIVR_XINT1 0x01
#define PIVR_ADC 0x04
#define PIVR_SCI_RECEIVE 0x06
#define PIVR_SCI_TRANSMIT 0x07
#define PIVR_XINT2 0x11
#define PIVR_PDPINTA 0x20
#define PIVR_T1_PERIOD 0x27
#define PIVR_T1_COMPARE 0x28
#define PIVR_T1_UNDERFLOW 0x29
#define PIVR_T1_OVERFLOW 0x2A
#define PIVR_T2_PERIOD 0x2B
#define PIVR_T2_COMPARE 0x2C
#define PIVR_T2_UNDERFLOW 0x2D
#define PIVR_T2_OVERFLOW 0x2E
#define PIVR_COMPARE(unit) (0x20 + (unit))
#define PIVR_CAPTURE(unit) (0x32 + (unit))
#define XINT1CR REGISTER_AT(0x7070)
#define XINT2CR REGISTER_AT(0x7071)
#define XINTCR_FLAG BIT(15) /* 1 clears */
#define XINTCR_RISING BIT(2)
#define XINTCR_LOW_PRIORITY BIT(1)
#define XINTCR_ENABLE BIT(0)

/* Watchdog. It runs from reset, and resets the chip unless it is fed or turned off. */
#define WDCNTR REGISTER_AT(0x7023)
#define WDKEY REGISTER_AT(0x7025)
#define WDCR REGISTER_AT(0x7029)
#define WDCR_WAS_RESET BIT(7) /* 1 clears */
#define WDCR_DISABLE BIT(6)
#define WDCR_CHECK 0x0028            /* part of every write */
#define WDCR_PRESCALE(field) (field) /* 1 to 7: it bites after 2^(16 + field) cycles */
#define WATCHDOG_FEED() (WDKEY = 0x55, WDKEY = 0xAA)

/* Pins. A 1 in MCRx gives the pin to its peripheral. */
#define MCRA REGISTER_AT(0x7090)
#define MCRA_SCI_PINS (BIT(0) | BIT(1))
#define MCRA_XINT1_PIN BIT(2)
#define MCRA_CAPTURE_PIN(unit) BIT(2 + (unit)) /* 1 to 3 */
#define MCRA_ENCODER_PINS (MCRA_CAPTURE_PIN(1) | MCRA_CAPTURE_PIN(2))
#define MCRA_PWM_PINS 0x0FC0U /* PWM1 to PWM6 */
#define MCRA_T1PWM_PIN BIT(12)
#define MCRA_T2PWM_PIN BIT(13)
#define MCRB REGISTER_AT(0x7092)
#define MCRB_RESERVED 0xFE00U /* part of every write */
#define PADATDIR REGISTER_AT(0x7098)
#define PBDATDIR REGISTER_AT(0x709A)
#define PCDATDIR REGISTER_AT(0x709C)
#define PDDATDIR REGISTER_AT(0x709E)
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
#define SCICTL2_RX_INTERRUPT BIT(1)
#define SCICTL2_TX_INTERRUPT BIT(0)
#define SCIRXST REGISTER_AT(0x7055)
#define SCIRXST_ERROR BIT(7)
#define SCIRXST_RX_READY BIT(6)
#define SCIRXEMU REGISTER_AT(0x7056)
#define SCIRXBUF REGISTER_AT(0x7057)
#define SCITXBUF REGISTER_AT(0x7059)
#define SCIPRI REGISTER_AT(0x705F)
#define SCIPRI_TX_LOW BIT(6) /* level 5 in place of level 1 */
#define SCIPRI_RX_LOW BIT(5)

/* ADC */
#define ADCTRL1 REGISTER_AT(0x70A0)
#define ADCTRL1_RESET BIT(14)
#define ADCTRL1_SAMPLE_CLOCKS(even) (((even) / 2 - 1) << 8) /* 2 to 32 */
#define ADCTRL1_HALF_CLOCK BIT(7)
#define ADCTRL1_CONTINUOUS BIT(6)
#define ADCTRL1_LOW_PRIORITY BIT(5) /* level 6 in place of level 1 */
#define ADCTRL1_CASCADE BIT(4)
#define ADCTRL2 REGISTER_AT(0x70A1)
#define ADCTRL2_SEQ1_RESET BIT(14)
#define ADCTRL2_SEQ1_START BIT(13)
#define ADCTRL2_SEQ1_BUSY BIT(12)
#define ADCTRL2_SEQ1_INTERRUPT BIT(10)
#define ADCTRL2_SEQ1_DONE BIT(9) /* 1 clears */
#define ADCTRL2_SEQ1_BY_EVA BIT(8)
#define ADCTRL2_SEQ1_BY_PIN BIT(7)
#define ADCTRL2_SEQ2_RESET BIT(6)
#define ADCTRL2_SEQ2_START BIT(5)
#define ADCTRL2_SEQ2_BUSY BIT(4)
#define ADCTRL2_SEQ2_INTERRUPT BIT(2)
#define ADCTRL2_SEQ2_DONE BIT(1) /* 1 clears */
#define MAXCONV REGISTER_AT(0x70A2)
#define CHSELSEQ(number) REGISTER_AT(0x70A3 + (number)-1) /* 1 to 4 */
#define CHSELSEQ_CHANNELS(a, b, c, d) ((a) | (b) << 4 | (c) << 8 | (unsigned)(d) << 12)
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

/* The bits below serve both event managers. "First" is timer 1 or 3, and "second" is 2 or 4.
 * Compare and capture units count from 1 to 3 in each manager. */

/* GPTCONx */
#define GPTCON_SECOND_COUNTS_UP BIT(14)
#define GPTCON_FIRST_COUNTS_UP BIT(13)
#define GPTCON_SECOND_STARTS_ADC(event) ((event) << 9)
#define GPTCON_FIRST_STARTS_ADC(event) ((event) << 7)
#define GPTCON_OUTPUTS_ON BIT(6)
#define GPTCON_SECOND_PIN(action) ((action) << 2)
#define GPTCON_FIRST_PIN(action) (action)
#define ADC_AT_UNDERFLOW 1U
#define ADC_AT_PERIOD 2U
#define ADC_AT_COMPARE 3U

/* What a PWM pin does */
#define PWM_FORCED_LOW 0U
#define PWM_ACTIVE_LOW 1U
#define PWM_ACTIVE_HIGH 2U
#define PWM_FORCED_HIGH 3U

/* When a buffered register takes effect */
#define RELOAD_ON_ZERO 0U
#define RELOAD_ON_ZERO_OR_PERIOD 1U
#define RELOAD_ON_WRITE 2U

/* TxCON */
#define TCON_FREE_RUN BIT(15) /* while an emulator halts the core */
#define TCON_COUNT_UP_DOWN 0x0800
#define TCON_COUNT_UP 0x1000
#define TCON_COUNT_DIRECTED 0x1800 /* by the direction pin or the encoder */
#define TCON_PRESCALE_LOG2(power) ((power) << 8)
#define TCON_START_WITH_FIRST BIT(7) /* second timer only */
#define TCON_ENABLE BIT(6)
#define TCON_CLOCK_PIN 0x0010
#define TCON_CLOCK_ENCODER 0x0030 /* second timer only */
#define TCON_RELOAD(when) ((when) << 2)
#define TCON_COMPARE BIT(1)
#define TCON_PERIOD_OF_FIRST BIT(0) /* second timer only */

/* COMCONx: the three compare units, which follow the first timer */
#define COMCON_ENABLE BIT(15)
#define COMCON_RELOAD_COMPARE(when) ((when) << 13)
#define COMCON_SPACE_VECTOR BIT(12)
#define COMCON_RELOAD_ACTION(when) ((when) << 10)
#define COMCON_OUTPUTS_ON BIT(9)     /* the protection pin clears it */
#define COMCON_PROTECTION_PIN BIT(8) /* the level of PDPINTx */

/* ACTRx */
#define ACTR_CLOCKWISE BIT(15)
#define ACTR_SPACE_VECTOR(vector) ((unsigned)(vector) << 12)
#define ACTR_PIN(pin, action) ((action) << 2 * ((pin)-1)) /* 1 to 6 */
#define ACTR_ALL_PAIRS(odd, even) (0x111U * (ACTR_PIN(1, odd) | ACTR_PIN(2, even)))

/* DBTCONx: the dead band lasts `count << power` cycles */
#define DBTCON_PERIOD(count) ((count) << 8) /* 0 to 15 */
#define DBTCON_ENABLE(unit) BIT(4 + (unit))
#define DBTCON_ENABLE_ALL 0x00E0
#define DBTCON_PRESCALE_LOG2(power) ((power) << 2) /* 0 to 5 */

/* CAPCONx */
#define CAPCON_KEEP BIT(15) /* a write without it empties the queues */
#define CAPCON_ENABLE_1_AND_2 0x2000
#define CAPCON_ENCODER 0x6000 /* the pins of units 1 and 2 clock the second timer */
#define CAPCON_ENABLE_3 BIT(12)
#define CAPCON_3_USES_FIRST BIT(10)
#define CAPCON_1_AND_2_USE_FIRST BIT(9)
#define CAPCON_3_STARTS_ADC BIT(8)
#define CAPCON_RISING(unit) BIT(8 - 2 * (unit))
#define CAPCON_FALLING(unit) BIT(9 - 2 * (unit))

/* CAPFIFOx: 0 to 2 entries, or 3 after one was lost */
#define CAPFIFO_ENTRIES(unit, count) ((count) << (6 + 2 * (unit)))

/* EVxIMRA and EVxIFRA: protection on interrupt level 1, and the others on level 2 */
#define EV_PROTECTION BIT(0)
#define EV_COMPARE(unit) BIT(unit)
#define EV_TIMER_PERIOD BIT(7)
#define EV_TIMER_COMPARE BIT(8)
#define EV_TIMER_UNDERFLOW BIT(9)
#define EV_TIMER_OVERFLOW BIT(10)

/* EVxIMRB and EVxIFRB, on level 3 */
#define EV_SECOND_TIMER_PERIOD BIT(0)
#define EV_SECOND_TIMER_COMPARE BIT(1)
#define EV_SECOND_TIMER_UNDERFLOW BIT(2)
#define EV_SECOND_TIMER_OVERFLOW BIT(3)

/* EVxIMRC and EVxIFRC, on level 4 */
#define EV_CAPTURE(unit) BIT((unit)-1)

#endif
