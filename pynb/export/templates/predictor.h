// The fixed code of a C predictor. No table holds a pointer, so all of them can stay in flash.
// A line that ends in tags is kept only for a model that needs one of them: see layout.py.
// ---- Code
#ifndef MODEL_PREDICTOR_H
#define MODEL_PREDICTOR_H

#include <math.h>
#include <string.h> //: categories texts

#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Missing cells and errors need NaN and infinity: add -fno-finite-math-only"
#endif
#ifndef MODEL_CELL
#define MODEL_CELL float
#endif

// ---- The model's data replaces this sample
#define MODEL_CLASSES 2
#define MODEL_COLUMNS 1
#define MODEL_UNSEEN ((MODEL_CELL)-1e38)
#define MODEL_SHORTEST 1
#define MODEL_LONGEST 1
#define MODEL_TOKEN_BYTES 8
#define MODEL_MOST_TOKENS 1
typedef double model_real;
static const char model_class_names[2][2] = {"a", "b"}, model_names[1][8] = {""};
static const char model_roles[1][97] = {"1114112g"};
static const char model_ascii_roles[129] = "";
static const long model_roles_starts[] = {0};
static const struct { long first, last, to; } model_folds[] = {{0, 0, 0}};
static const unsigned short model_name_starts[] = {0};
static const float model_start[2] = {0, 0}, model_logs[][2] = {{0, 0}, {0, 0}};
static const MODEL_CELL model_numbers[] = {0}, model_codes[] = {0}, model_gaps[] = {0}, model_threshold = 0;
static const int model_curve_columns[] = {0};
static const struct { model_real mean[2], scale[2], peak[2]; } model_curves[] = {{{0}, {1}, {0}}};
static const struct { int column; model_real mean[2], scale[2], peak[2]; } model_twins[] = {{0, {0}, {1}, {0}}};
static const struct { int column; model_real mean[2], scale[2], peak[2], clip, low, high; } model_clipped[] = {
    {0, {0}, {1}, {0}, 5, -1, 1}};
static const struct { int column, count, logs, numbers; } model_bins[] = {{0, 0, 0, 0}};
static const struct { int column, count, logs, numbers, names, coded; } model_categories[] = {{0, 0, 0, 0, 0, 0}};
static const struct { int column, count, logs, names; } model_texts[] = {{0, 0, 0, 0}};
static const struct { int feature, k; } model_required[] = {{0, 0}};
// ---- Code

#define MODEL_LENGTH(table) ((int)(sizeof(table) / sizeof *(table)))

// A numeric column's cell, or NaN if it is missing.
static inline MODEL_CELL model_number(const MODEL_CELL *row, int column) { //: curves twins clipped bins
    for (int j = 0; j < MODEL_LENGTH(model_gaps); j++) if (row[column] == model_gaps[j]) return NAN; //: gaps
    return row[column];
}

static inline void model_add(model_real *scores, const float *logs, model_real times) { //: bins categories counts texts
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] += times * (model_real)logs[k];
}

// How many are below x.
static inline int model_rank(const MODEL_CELL *rising, int count, MODEL_CELL x) { //: bins categories
    int low = 0;
    while (low < count) {
        int middle = low + (count - low) / 2;
        if (rising[middle] < x) low = middle + 1;
        else count = middle;
    }
    return low;
}

// The name's place among `count` sorted ones, or -1.
static inline int model_find(int first, int count, const char *name) { //: categories texts
    int low = 0;
    while (low < count) {
        int middle = low + (count - low) / 2;
        int order = strcmp((const char *)&model_names + model_name_starts[first + middle], name);
        if (order == 0) return middle;
        if (order < 0) low = middle + 1;
        else count = middle;
    }
    return -1;
}

// The cell that stands for a category. NULL is missing. In a column of another kind it is an error.
static inline MODEL_CELL model_category(int column, const char *name) { //: categories
    for (int j = 0; name && j < MODEL_LENGTH(model_categories); j++) {
        if (model_categories[j].column != column) continue;
        int found = model_find(model_categories[j].names, model_categories[j].count, name);
        return found < 0 ? MODEL_UNSEEN : model_codes[model_categories[j].names + found];
    }
    return name ? INFINITY : NAN;
}

// Class k's score less another's. Far out, equally wide curves give huge z * z that must cancel exactly.
static inline model_real model_odds(const MODEL_CELL *row, const model_real *scores, int k, int other) { //: twins
    model_real sum = 0;
    for (int j = 0; j < MODEL_LENGTH(model_twins); j++) {
        const model_real *mean = model_twins[j].mean, *scale = model_twins[j].scale, *peak = model_twins[j].peak;
        model_real x = (model_real)model_number(row, model_twins[j].column);
        if (isnan(x)) continue;
        model_real z = (x - mean[k]) * scale[k], other_z = (x - mean[other]) * scale[other];
        model_real gap = scale[k] == scale[other] ? (mean[other] - mean[k]) * scale[k] : z - other_z;
        if (isinf(z * z) && isinf(other_z * other_z)) return NAN;
        sum += peak[k] - peak[other] - gap * (z + other_z);
    }
    return scores[k] - scores[other] + sum;
}

typedef struct { //: texts
    const unsigned char *next;
    int fold; // where to go on in model_folds, within a character that folds to several
    int joined; // whether a joiner came before the last character
} model_reader;

// Once a token is too long to be known, its length stays past MODEL_TOKEN_BYTES.
typedef struct { //: texts
    char bytes[MODEL_TOKEN_BYTES + 5];
    int length;
} model_token;

// The next character of UTF-8: 0 at the end, or -1 if it is not valid.
static inline long model_decode(const unsigned char **next) { //: texts
    long code = **next;
    int more = (code >= 0xc0) + (code >= 0xe0) + (code >= 0xf0);
    long least = more == 1 ? 0x80 : more == 2 ? 0x800 : 0x10000;
    if (code) ++*next;
    if (!more || code >= 0xf8) return code < 0x80 ? code : -1;
    for (code &= 0x3f >> more; more--; code = code << 6 | (*(*next)++ & 0x3f)) {
        if ((**next & 0xc0) != 0x80) return -1;
    }
    return code < least || code > 0x10ffff ? -1 : code;
}

static inline void model_append(model_token *token, long code) { //: texts
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    if (token->length > MODEL_TOKEN_BYTES) return;
    token->bytes[token->length++] = (char)(more ? (0xf80L >> more | code >> 6 * more) & 0xff : code);
    while (more--) token->bytes[token->length++] = (char)(0x80 | (code >> 6 * more & 0x3f));
}

// The runs "48g10L" say that 48 characters are of kind g, and the next 10 of kind L.
static inline char model_role(long code) { //: texts
    int line = MODEL_LENGTH(model_roles);
    long length = 0;
    while (model_roles_starts[--line] > code) continue;
    code -= model_roles_starts[line];
    for (const char *kind = model_roles[line];; kind++) {
        if (*kind <= '9') {
            length = 10 * length + *kind - '0';
        } else {
            code -= length ? length : 1;
            if (code < 0) return *kind;
            length = 0;
        }
    }
}

// The next character of the folded text. Each range of model_folds that holds a character gives one.
static inline long model_read(model_reader *reader) { //: texts
    const unsigned char *after = reader->next;
    long code = model_decode(&after), plain = code >= 'A' && code <= 'Z' ? code + 32 : code;
    for (int j = reader->fold, found = 0; code >= 0x80 && j < MODEL_LENGTH(model_folds); j++) {
        if (code < model_folds[j].first || code > model_folds[j].last) continue;
        reader->fold = j;
        if (found++) return plain;
        plain = code - model_folds[j].first + model_folds[j].to;
    }
    reader->next = after;
    reader->fold = 0;
    return plain;
}

// Read the next visible character, and give its role.
static inline char model_step(model_reader *reader, long *code) { //: texts
    for (reader->joined = 0;;) {
        *code = model_read(reader);
        if (*code < 0x80) return model_ascii_roles[*code]; //: words
        char role = model_role(*code);
        if (role == 'j') reader->joined = 1;
        else if (role != 'i') return role;
    }
}

static inline int model_next_character(model_reader *reader, model_token *token) { //: characters
    long code;
    char role = model_step(reader, &code);
    if (!code) return 0;
    model_append(token, role == 'g' ? ' ' : code);
    for (model_reader ahead = *reader; role == 'g' && model_step(&ahead, &code) == 'g';) *reader = ahead;
    return 1;
}

static inline int model_is_key(model_reader after, long code) { //: words
    return (code == '#' || code == '*' || (code >= '0' && code <= '9')) && model_step(&after, &code) == 'k';
}

// Roles: gap, invisible, keycap, joiner, mark; Letter, Alone, Unspaced script, Emoji, half a Flag.
static inline int model_next_word(model_reader *reader, model_token *token) { //: words
    long code, previous;
    char word;
    do {
        word = model_step(reader, &previous);
        if (!previous) return 0;
        if (model_is_key(*reader, previous)) {
            model_step(reader, &code);
            model_append(token, previous);
            model_append(token, code);
            return 1;
        }
    } while (word >= 'a');
    model_append(token, previous);
    model_reader second = *reader, ahead = *reader;
    for (int run = 1;; *reader = ahead) {
        char role = model_step(&ahead, &code);
        int alike = role == 'L' || role == 'U' || role == 'F' || (role == 'E' && ahead.joined);
        int attached = role == 'm' && (word == 'L' || word == 'A' || word == 'E');
        if (!((role == word && alike) || attached) || model_is_key(ahead, code)) break;
        if (word == 'U' && ++run > 3) {
            *reader = second;
            break;
        }
        if (role == 'E') model_append(token, 0x200d);
        model_append(token, code);
        if (role == 'F') word = 'A';
    }
    return 1;
}

// Add the tokens of text number j. The result is 0 if it is not UTF-8.
static inline int model_add_text(model_real *scores, int j, const char *text) { //: texts
    model_real sums[MODEL_CLASSES] = {0}, share = 1;
    unsigned char seen[MODEL_MOST_TOKENS / 8 + 1] = {0}; //: once
    long known = 0; //: damped
    model_reader reader;
    memset(&reader, 0, sizeof reader);
    for (reader.next = (const unsigned char *)text; *reader.next;) {
        if (model_decode(&reader.next) < 0) return 0;
    }
    for (reader.next = (const unsigned char *)text; *reader.next;) {
        model_reader ahead = reader;
        model_token token;
        token.length = 0;
        for (int n = 1; n <= MODEL_LONGEST; n++) {
            int more = 0;
            if (n > 1) model_append(&token, ' '); //: words
            more = model_next_word(&ahead, &token); //: words
            more = model_next_character(&ahead, &token); //: characters
            if (n == 1) reader = ahead;
            if (!more || token.length > MODEL_TOKEN_BYTES) break;
            token.bytes[token.length] = 0;
            int found = model_find(model_texts[j].names, model_texts[j].count, token.bytes);
            if (n < MODEL_SHORTEST || found < 0) continue;
            if (seen[found / 8] >> found % 8 & 1) continue; //: once
            seen[found / 8] |= (unsigned char)(1 << found % 8); //: once
            known++; //: damped
            model_add(sums, model_logs[model_texts[j].logs + found], 1);
        }
    }
    if (known) share /= sqrt((model_real)known); //: damped
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] += share * sums[k];
    for (int r = 0; r < MODEL_LENGTH(model_required); r++) { //: required_words
        int token = model_required[r].feature;
        if (token < 0 || !(seen[token / 8] >> token % 8 & 1)) scores[model_required[r].k] = -INFINITY;
    }
    return 1;
}

// The first of the best classes, or -1 if all are ruled out.
static inline int model_best(const model_real *scores) {
    int best = -1;
    model_real top = (model_real)-INFINITY;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        best = scores[k] > top ? k : best;
        top = scores[k] > top ? scores[k] : top;
    }
    return best;
}

// Fill in each class's log score, and give the best class, or -1.
static inline int model_scores(const MODEL_CELL *row, const char *const *texts, model_real *scores) {
    (void)row, (void)texts;
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] = (model_real)model_start[k];
    for (int j = 0; j < MODEL_LENGTH(model_curves); j++) { //: curves
        int column = j;
        column = model_curve_columns[j]; //: scattered
        model_real x = (model_real)model_number(row, column);
        if (isnan(x)) continue;
        #if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__OPTIMIZE_SIZE__)
        #pragma GCC unroll 4
        #endif
        for (int k = 0; k < MODEL_CLASSES; k++) {
            model_real z = (x - model_curves[j].mean[k]) * model_curves[j].scale[k];
            scores[k] += model_curves[j].peak[k] - z * z;
        }
    }
    for (int j = 0; j < MODEL_LENGTH(model_clipped); j++) { //: clipped
        model_real x = (model_real)model_number(row, model_clipped[j].column), logs[MODEL_CLASSES];
        if (isinf(x)) return -1;
        if (isnan(x)) continue;
        x = x < model_clipped[j].low ? model_clipped[j].low : x > model_clipped[j].high ? model_clipped[j].high : x;
        for (int k = 0; k < MODEL_CLASSES; k++) {
            model_real z = (x - model_clipped[j].mean[k]) * model_clipped[j].scale[k];
            logs[k] = model_clipped[j].peak[k] - z * z;
        }
        int best = model_best(logs);
        if (best < 0) return -1;
        model_real top = logs[best], clip = model_clipped[j].clip;
        for (int k = 0; k < MODEL_CLASSES; k++) scores[k] -= top - logs[k] < clip ? top - logs[k] : clip;
    }
    for (int j = 0; j < MODEL_LENGTH(model_bins); j++) { //: bins
        MODEL_CELL x = model_number(row, model_bins[j].column);
        if (isinf(x)) return -1;
        if (isnan(x)) continue;
        int bin = model_rank(model_numbers + model_bins[j].numbers, model_bins[j].count, x);
        model_add(scores, model_logs[model_bins[j].logs + bin], 1);
    }
    for (int j = 0; j < MODEL_LENGTH(model_categories); j++) { //: categories
        const MODEL_CELL *codes = model_numbers + model_categories[j].numbers, x = row[model_categories[j].column];
        int count = model_categories[j].count, found = model_rank(codes, count, x);
        if (isnan(x)) continue;
        if (found == count || codes[found] != x) found = count; // The last logs are for the unseen.
        if (isinf(x) || (found == count && model_categories[j].coded && x != MODEL_UNSEEN)) return -1;
        model_add(scores, model_logs[model_categories[j].logs + found], 1);
    }
    for (int j = 0; j < MODEL_COLUMNS; j++) { //: counts
        if (!isfinite(row[j])) return -1;
        if (row[j] < 0) return -1; //: amounts
        if (row[j] != 0 && row[j] != 1) return -1; //: zero_or_one
        if (row[j] > 0) model_add(scores, model_logs[j], (model_real)row[j]); //: amounts
        if (row[j] > model_threshold) model_add(scores, model_logs[j], 1); //: presence
    }
    for (int r = 0; r < MODEL_LENGTH(model_required); r++) { //: required_counts
        if (row[model_required[r].feature] <= model_threshold) scores[model_required[r].k] = -INFINITY;
    }
    for (int j = 0; texts && j < MODEL_LENGTH(model_texts); j++) { //: texts
        const char *text = texts[model_texts[j].column];
        if (!text) return -1; //: messages
        if (text && !model_add_text(scores, j, text)) return -1;
    }
    if (model_best(scores) >= 0) { //: twins
        model_real rest[MODEL_CLASSES];
        int best = model_best(scores);
        for (int k = 0; k < MODEL_CLASSES; k++) rest[k] = scores[k];
        for (int k = 0; k < MODEL_CLASSES; k++) best = model_odds(row, rest, k, best) > 0 ? k : best;
        for (int k = 0; k < MODEL_CLASSES; k++) scores[k] = model_odds(row, rest, k, best);
        for (int k = 0; k < MODEL_CLASSES; k++) if (isnan(scores[k])) return -1;
    }
    return model_best(scores);
}

static inline int model_answer(const MODEL_CELL *row, const char *const *texts, float *out) {
    model_real scores[MODEL_CLASSES];
    float total = 0;
    int best = model_scores(row, texts, scores);
    for (int k = 0; k < MODEL_CLASSES; k++) total += out[k] = best < 0 ? NAN : expf((float)(scores[k] - scores[best]));
    for (int k = 0; k < MODEL_CLASSES; k++) out[k] /= total;
    return best;
}

// Each `predict` gives the class's index, or -1 if the row is bad or rules out every class.
// Each `predict_proba` gives the same, and fills `out` with the probabilities, or with NaN.

static inline int model_predict(const MODEL_CELL row[MODEL_COLUMNS]) { //: tables counts
    model_real scores[MODEL_CLASSES];
    return model_scores(row, 0, scores);
}

static inline int model_predict_proba(const MODEL_CELL row[MODEL_COLUMNS], float out[MODEL_CLASSES]) { //: tables counts
    return model_answer(row, 0, out);
}

static inline int model_predict_with_texts(const MODEL_CELL row[MODEL_COLUMNS], const char *const *texts) { //: text_columns
    model_real scores[MODEL_CLASSES];
    return model_scores(row, texts, scores);
}

static inline int model_predict_proba_with_texts( //: text_columns
    const MODEL_CELL row[MODEL_COLUMNS], const char *const *texts, float out[MODEL_CLASSES]) {
    return model_answer(row, texts, out);
}

static inline int model_predict_text(const char *text) { //: messages lone_text
    model_real scores[MODEL_CLASSES];
    return model_scores(0, &text, scores);
}

static inline int model_predict_proba_text(const char *text, float out[MODEL_CLASSES]) { //: messages lone_text
    return model_answer(0, &text, out);
}

// A class's label as UTF-8, or NULL if there is no such class.
static inline const char *model_class_name(int k) {
    return k >= 0 && k < MODEL_CLASSES ? model_class_names[k] : 0;
}

#endif
