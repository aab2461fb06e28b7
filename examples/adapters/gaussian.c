/* Gaussian Naive Bayes in 32-bit floats, and enough of the protocol to check it:
 *   cc gaussian.c -lm -o gaussian && pynb check --precision 32 -- ./gaussian
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CLASSES = 16, COLUMNS = 128, CELLS = 8192 };
static float size[CLASSES], mean[CLASSES][COLUMNS], var[CLASSES][COLUMNS];
static int classes, columns;

static void fit(const float *X, const float *y, int rows) {
  memset(size, 0, sizeof size), memset(mean, 0, sizeof mean), memset(var, 0, sizeof var);
  classes = 0;
  for (int i = 0; i < rows; i++) {
    int c = (int)y[i];
    if (c >= classes) classes = c + 1;
    size[c]++;
    for (int j = 0; j < columns; j++) { /* Welford's update */
      float x = X[i * columns + j], gap = x - mean[c][j];
      mean[c][j] += gap / size[c];
      var[c][j] += gap * (x - mean[c][j]);
    }
  }
  for (int c = 0; c < classes; c++)
    for (int j = 0; j < columns; j++) var[c][j] /= size[c];
}

static float joint_log(const float *row, int c) { /* less a constant */
  float score = logf(size[c]);
  for (int j = 0; j < columns; j++) {
    float gap = row[j] - mean[c][j];
    score -= (logf(var[c][j]) + gap * gap / var[c][j]) / 2;
  }
  return score;
}

/* Reads every number of the list that follows `key`, however nested, and returns how many there were. */
static int numbers(const char *line, const char *key, float *out) {
  char *at = strchr(strstr(line, key), '[');
  int count = 0, depth = 0;
  do {
    depth += (*at == '[') - (*at == ']');
    if (strchr("[], ", *at)) at++;
    else out[count++] = strtof(at, &at);
  } while (depth && count < CELLS);
  return count;
}

int main(void) {
  static char line[1 << 16];
  static float X[CELLS], y[CELLS], query[CELLS];
  for (; fgets(line, sizeof line, stdin); fflush(stdout)) {
    if (!strstr(line, "\"gaussian\", \"params\": {}, \"X\"") || strstr(line, "weight") || strstr(line, "null")) {
      puts("{\"unsupported\": true}");
      continue;
    }
    int rows = numbers(line, "\"y\"", y);
    columns = numbers(line, "\"X\"", X) / rows;
    fit(X, y, rows);
    int asked = numbers(line, "\"query\"", query) / columns;
    printf("{\"joint_log\": [");
    for (int i = 0; i < asked; i++)
      for (int c = 0; c < classes; c++)
        printf("%s%.9g", c ? ", " : i ? "], [" : "[", joint_log(query + i * columns, c));
    puts("]]}");
  }
  return 0;
}
