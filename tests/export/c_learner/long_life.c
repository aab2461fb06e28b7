// Learns as many rows as its argument says, and prints each number that it learned beside the
// same from plain sums in doubles. The columns are two numbers and a category of three values.
#include <stdio.h>
#include <stdlib.h>
#include "model.h"

static uint64_t seed = 1;

static double uniform(void) {
    seed = seed * 6364136223846793005u + 1442695040888963407u;
    return (double)(seed >> 11) / 9007199254740992.0;
}

static struct { double weight, sums[2], squares[2], counts[3]; } exact[MODEL_CLASSES];

int main(int count, char **arguments) {
    static model_state s;
    model_init(&s);
    model_fade(&s, 1e-20f);
    for (long n = atol(arguments[count - 1]); n > 0; n--) {
        // The last class is rare, and so is the last category.
        double draw = uniform();
        int k = draw < 1e-6 ? 2 : draw < 0.3;
        draw = uniform();
        int category = draw < 1e-6 ? 2 : draw < 0.2 + 0.1 * k;
        float row[] = {(float)(k + 3 * uniform()), (float)(1013 + k + uniform()), (float)category};
        float weight = k == 1 ? 0.1f : 1;
        if (model_learn(&s, row, k, weight) != 0) return 1;

        exact[k].weight += (double)weight;
        exact[k].counts[category] += (double)weight;
        for (int j = 0; j < 2; j++) {
            double shift = (double)row[j] - (double)model_shipped_mean(k, j);
            exact[k].sums[j] += (double)weight * shift;
            exact[k].squares[j] += (double)weight * shift * shift;
        }
    }
    for (int k = 0; k < MODEL_CLASSES; k++) {
        const model_class *own = &s.classes[k];
        printf("weight %.17g %.17g\n", (double)own->weight, exact[k].weight);
        for (int i = 0; i < 3; i++) {
            printf("count %.17g %.17g\n", (double)own->categories[i], exact[k].counts[i]);
        }
        for (int j = 0; j < 2; j++) {
            double shift = exact[k].sums[j] / exact[k].weight;
            double variance = exact[k].squares[j] / exact[k].weight - shift * shift;
            double deviation = sqrt(variance);
            printf("variance %.17g %.17g\n", (double)own->numbers[j].variance, variance);
            double own_shift = (double)own->numbers[j].shift;
            printf("mean %.17g %.17g\n", own_shift / deviation, shift / deviation);
        }
    }
    return 0;
}
