// Calls the learner in model.h as standard input says, and answers each call with one line.
//
//   learn CLASS WEIGHT CELL...    the result, and whether any byte of the state changed
//   fade FACTOR                   the same
//   predict CELL...               the class, and the probabilities
//   store FILE, restore FILE      0
//
// A cell is a number, nan, or a category's name as = and its bytes in hexadecimal.
#include <stdio.h>
#include <stdlib.h>
#include "model.h"

static model_state state;
static MODEL_CELL row[MODEL_COLUMNS];
static char word[1000];

static const char *next_word(void) {
    if (scanf("%999s", word) != 1) exit(0);
    return word;
}

static MODEL_CELL next_cell(int column) {
    if (*next_word() != '=') return (MODEL_CELL)strtod(word, NULL);
#ifdef MODEL_CATEGORIES
    char name[sizeof word] = {0};
    for (size_t i = 0; word[1 + 2 * i]; i++) {
        unsigned byte;
        if (sscanf(word + 1 + 2 * i, "%2x", &byte) == 1) name[i] = (char)byte;
    }
    return model_category(column, name);
#else
    return (MODEL_CELL)column;
#endif
}

static void read_row(void) {
    for (int column = 0; column < MODEL_COLUMNS; column++) row[column] = next_cell(column);
}

static void learn(void) {
    model_state before = state;
    int k = atoi(next_word());
    float weight = strtof(next_word(), NULL);
    read_row();
    int result = model_learn(&state, row, k, weight);
    printf("%d %d\n", result, memcmp(&before, &state, sizeof state) != 0);
}

static void fade(void) {
    model_state before = state;
    int result = model_fade(&state, strtof(next_word(), NULL));
    printf("%d %d\n", result, memcmp(&before, &state, sizeof state) != 0);
}

static void predict(void) {
    float probabilities[MODEL_CLASSES];
    read_row();
    int best = model_predict_proba(&state, row, probabilities);
    if (best != model_predict(&state, row)) exit(1);
    printf("%d", best);
    for (int k = 0; k < MODEL_CLASSES; k++) printf(" %.9g", (double)probabilities[k]);
    printf("\n");
}

static void store_or_restore(int is_storing) {
    FILE *file = fopen(next_word(), is_storing ? "wb" : "rb");
    if (!file) exit(1);
    size_t done = is_storing ? fwrite(&state, sizeof state, 1, file)
                             : fread(&state, sizeof state, 1, file);
    printf("%d\n", done == 1 ? fclose(file) : -1);
}

int main(void) {
    model_init(&state);
    for (;;) {
        next_word();
        if (strcmp(word, "learn") == 0) learn();
        else if (strcmp(word, "fade") == 0) fade();
        else if (strcmp(word, "predict") == 0) predict();
        else store_or_restore(strcmp(word, "store") == 0);
    }
}
