// A life on an Uno. It learns the rows of lessons.h over and over, fades once, restarts from its
// EEPROM, and prints its answers in billionths. Then it prints the cycles and stack that it took.
#include <avr/eeprom.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdio.h>
#include "model.h"
#include "lessons.h"

static model_state state;
static float row[MODEL_COLUMNS];

static int put(char c, FILE *) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
    return 0;
}

static void read_row(int n) { memcpy_P(row, rows[n % ROWS], sizeof row); }

static void restart() {
    eeprom_update_block(&state, 0, sizeof state);
    memset(&state, 0, sizeof state);
    eeprom_read_block(&state, 0, sizeof state);
}

__attribute__((noinline)) static int learn(int k) { return model_learn(&state, row, k, 1); }
__attribute__((noinline)) static int predict() { return model_predict(&state, row); }

// Free memory is painted before the calls, so that how far their stack reached shows afterwards.
static void print_costs() {
    extern char __heap_start;
    const char paint = 0x5a;
    volatile char *top = (char *)SP;
    for (volatile char *byte = &__heap_start; byte < top; byte++) *byte = paint;
    const long cycles_a_tick = 64;
    TCCR1B = 1 << CS11 | 1 << CS10;
    TCNT1 = 0;
    int k = predict();
    long predicted = TCNT1;
    learn(k);
    long learned = TCNT1 - predicted;
    volatile char *reached = &__heap_start;
    while (*reached == paint) reached++;
    printf("%ld %ld %d;\n", learned * cycles_a_tick, predicted * cycles_a_tick, top - reached + 1);
}

int main() {
    static FILE serial;
    UCSR0B = 1 << TXEN0;
    fdev_setup_stream(&serial, put, 0, _FDEV_SETUP_WRITE);
    stdout = &serial;

    model_init(&state);
    for (int n = 0; n < LESSONS; n++) {
        if (n == FADE_AT) model_fade(&state, 0.25f);
        if (n == LESSONS / 2) restart();
        read_row(n);
        learn(pgm_read_byte(&labels[n % ROWS]));
    }
    for (int n = 0; n < ROWS; n++) {
        float probabilities[MODEL_CLASSES];
        read_row(n);
        printf("%d", model_predict_proba(&state, row, probabilities));
        for (float p : probabilities) printf(" %ld", (long)(p * 1e9f));
        printf(";\n");
    }
    print_costs();
    sleep_mode(); // With interrupts off, this ends the simulation.
}
