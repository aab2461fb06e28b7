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
  memset(size, 0, sizeof size);
  memset(mean, 0, sizeof mean);
  memset(var, 0, sizeof var);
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

/* Reads every number of the list that follows `key`, however nested, and returns their count. */
static int numbers(const char *line, const char *key, float *out) {
  char *at = strchr(strstr(line, key), '[');
  int count = 0, depth = 0;
  do {
    if (*at == '[') depth++;
    if (*at == ']') depth--;
    if (strchr("[], ", *at)) at++;
    else out[count++] = strtof(at, &at);
  } while (depth && count < CELLS);
  return count;
}

/* This port takes one fit, with no parameters, weights or missing cells. */
static int is_supported(const char *line) {
  return strstr(line, "\"gaussian\", \"params\": {}, \"X\"") && !strstr(line, "sample_weight") &&
         !strstr(line, "null");
}

static void answer(const char *line) {
  static float X[CELLS], y[CELLS], query[CELLS];
  int rows = numbers(line, "\"y\"", y);
  columns = numbers(line, "\"X\"", X) / rows;
  fit(X, y, rows);
  int asked = numbers(line, "\"query\"", query) / columns;
  printf("{\"joint_log\": [");
  for (int i = 0; i < asked; i++) {
    printf(i ? ", [" : "[");
    for (int c = 0; c < classes; c++)
      printf("%s%.9g", c ? ", " : "", joint_log(query + i * columns, c));
    printf("]");
  }
  puts("]}");
}

int main(void) {
  static char line[1 << 16];
  while (fgets(line, sizeof line, stdin)) {
    if (is_supported(line)) answer(line);
    else puts("{\"unsupported\": true}");
    fflush(stdout);
  }
  return 0;
}
