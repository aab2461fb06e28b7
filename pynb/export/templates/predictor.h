// The fixed code of a C predictor; layout.py explains its tags. No table holds a pointer, so all stay in flash.
// ---- Code
#ifndef MODEL_PREDICTOR_H
#define MODEL_PREDICTOR_H
#ifdef MODEL_CLASSES
#error "Another model has this name: export one of them with another --name"
#endif

#include <math.h>
#include <float.h> //: doubles
#if DBL_MANT_DIG < 53 //: doubles
#error "This model needs a double of 64 bits: centre its columns, or use fewer" //: doubles
#endif //: doubles
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
#error "Missing cells and errors need NaN and infinity: add -fno-finite-math-only"
#endif
#ifndef MODEL_CELL
#define MODEL_CELL float
#endif
// An AVR would copy constants to RAM, and needs other instructions to read them from flash.
#ifdef __AVR__
#include <avr/pgmspace.h>
#define MODEL_FLASH PROGMEM
#define MODEL_GET(x) __extension__({ char copy[sizeof(x)]; *(__typeof__(&(x)))memcpy_P(copy, &(x), sizeof(x)); })
#else
#define MODEL_FLASH
#define MODEL_GET(x) (x)
#endif

// A column has `count` numbers, and says where they, its logs and its names are.
typedef struct { int column, count, numbers, logs, names, tells, coded; } model_part; //: bins categories texts
// A word's first pair names a line of logs, and counts the pairs that follow: each a class and its own log.
typedef struct { unsigned short k; float log; } model_pair; //: texts
typedef char model_must_be_saved_as_utf_8[sizeof "é" == 3 ? 1 : -1]; //: readable

// ---- The model's data, from c.py
// ---- Code

#ifdef __AVR__
typedef char model_must_fit_in_64_kb_of_flash[MODEL_BYTES < 60000 ? 1 : -1];
#endif
#define MODEL_LENGTH(table) ((int)(sizeof(table) / sizeof *(table)))
#define MODEL_UNSURE (-2)
#define MODEL_UNSEEN ((MODEL_CELL)-1e38) //: categories

// A numeric column's cell, or NaN if it is missing.
static inline MODEL_CELL model_number(const MODEL_CELL *row, int column) { //: curves bins
    for (int j = 0; j < MODEL_LENGTH(model_gaps); j++) if (row[column] == MODEL_GET(model_gaps[j])) return NAN; //: gaps
    return row[column];
}

// Add a line of logs. One that starts with NaN is no evidence, and the result is then 0.
static inline int model_add(model_real *scores, int line, model_real times) { //: bins categories counts
    if (isnan(MODEL_GET(model_logs[line][0]))) return 0;
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] += times * (model_real)MODEL_GET(model_logs[line][k]);
    return 1;
}

// How many of the part's numbers are below x.
static inline int model_rank(model_part part, MODEL_CELL x) { //: bins categories
    int low = 0, high = part.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (MODEL_GET(model_numbers[part.numbers + middle]) < x) low = middle + 1;
        else high = middle;
    }
    return low;
}

// Like strcmp. It leaves `known` at the next name.
static inline int model_compare(const char *name, const char **known) { //: categories texts
    int order = 0;
    for (char byte = 1; byte; ++*known) {
        byte = MODEL_GET(**known);
        if (!order) order = (unsigned char)*name++ - (unsigned char)byte;
    }
    return order;
}

// The place of one of a part's names in model_meanings, or -1.
static inline int model_find(model_part part, const char *name) { //: categories texts
    int low = MODEL_GET(model_first_lines[part.names]), high = MODEL_GET(model_first_lines[part.names + 1]);
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        const char *first = model_names[middle];
        if (model_compare(name, &first) < 0) high = middle;
        else low = middle;
    }
    const char *known = model_names[low];
    for (int found = MODEL_GET(model_first_names[low]); found < MODEL_GET(model_first_names[high]); found++) {
        if (model_compare(name, &known) == 0) return found;
    }
    return -1;
}

// The cell that stands for a category. NULL is missing. In a column of another kind it is an error.
static inline MODEL_CELL model_category(int column, const char *name) { //: categories
    for (int j = 0; name && j < MODEL_LENGTH(model_categories); j++) {
        model_part part = MODEL_GET(model_categories[j]);
        if (part.column != column) continue;
        int found = model_find(part, name), index = found < 0 ? 0 : (int)MODEL_GET(model_meanings[found]);
        return found < 0 ? MODEL_UNSEEN : MODEL_GET(model_numbers[part.numbers + index]);
    }
    return name ? INFINITY : NAN;
}

typedef struct { //: texts
    const unsigned char *next;
    int fold; // where to go on in model_folds, within a character that folds to several
    int joined; // whether a joiner came before the last character
} model_reader;

// Once a token is too long to be known, its length stays past MODEL_LONGEST_NAME.
typedef struct { //: texts
    char bytes[MODEL_LONGEST_NAME + 5];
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
    if (token->length > MODEL_LONGEST_NAME) return;
    token->bytes[token->length++] = (char)(more ? (0xf80L >> more | code >> 6 * more) & 0xff : code);
    while (more--) token->bytes[token->length++] = (char)(0x80 | (code >> 6 * more & 0x3f));
}

// The runs "48g10L" say that 48 characters have the role g, and the next 10 the role L.
static inline char model_role(long code) { //: texts
    int line = 0;
    long length = 0;
    while (line + 1 < MODEL_LENGTH(model_roles) && MODEL_GET(model_role_starts[line + 1]) <= code) line++;
    code -= MODEL_GET(model_role_starts[line]);
    for (const char *run = model_roles[line];; run++) {
        char role = MODEL_GET(*run);
        if (role > '9' && (code -= length ? length : 1) < 0) return role;
        length = role > '9' ? 0 : 10 * length + role - '0';
    }
}

// The next character of the folded text. Each range of model_folds that holds a character gives one.
static inline long model_read(model_reader *reader) { //: texts
    const unsigned char *after = reader->next;
    long code = model_decode(&after), plain = code >= 'A' && code <= 'Z' ? code + 32 : code;
    for (int j = reader->fold, found = 0; code >= 0x80 && j < MODEL_LENGTH(model_folds); j++) {
        if (code < MODEL_GET(model_folds[j][0]) || code > MODEL_GET(model_folds[j][1])) continue;
        reader->fold = j;
        if (found++) return plain;
        plain = code - MODEL_GET(model_folds[j][0]) + MODEL_GET(model_folds[j][2]);
    }
    reader->next = after;
    reader->fold = 0;
    return plain;
}

// Read the next visible character, and give its role.
static inline char model_step(model_reader *reader, long *code) { //: texts
    for (reader->joined = 0;;) {
        *code = model_read(reader);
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
    long code, first;
    char word;
    do {
        word = model_step(reader, &first);
        if (!first) return 0;
        if (model_is_key(*reader, first)) {
            model_step(reader, &code);
            model_append(token, first);
            model_append(token, code);
            return 1;
        }
        model_reader peek = *reader; //: pattern
        if (model_step(&peek, &code) != 'L') word = 'g'; //: pattern
    } while (word >= 'a');
    model_append(token, first);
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

static inline void model_add_word(model_real *sums, int found) { //: texts
    int place = (int)MODEL_GET(model_meanings[found]);
    model_pair first = MODEL_GET(model_own[place]);
    for (int k = 0, last = place + (int)first.log; k < MODEL_CLASSES; k++) {
        int is_own = place < last && MODEL_GET(model_own[place + 1].k) == (unsigned)k;
        place += is_own;
        sums[k] += (model_real)(is_own ? MODEL_GET(model_own[place].log) : MODEL_GET(model_logs[first.k][k]));
    }
}

// Add a text's tokens. The result is whether any was known, or -1 if the text is not UTF-8.
static inline int model_add_text(model_real *scores, model_part part, const char *text) { //: texts
    model_real sums[MODEL_CLASSES] = {0}, share = 1;
    unsigned char seen[MODEL_LENGTH(model_meanings) / 8 + 1] = {0}; //: once
    long known = 0;
    model_reader reader = {(const unsigned char *)text, 0, 0};
    for (const unsigned char *next = reader.next; *next;) {
        long code = model_decode(&next);
        if (code < 0) return -1;
        // scikit-learn's lower case of a capital sigma depends on the letters round it.
        if (code == 0x3a3) return -1; //: sigma
    }
    while (*reader.next) {
        model_reader ahead = reader;
        model_token token;
        token.length = 0;
        for (int n = 1; n <= MODEL_LONGEST; n++) {
            if (n > 1) model_append(&token, ' '); //: words
            int more = model_next_word(&ahead, &token); //: words
            int more = model_next_character(&ahead, &token); //: characters
            if (n == 1) reader = ahead;
            if (!more || token.length > MODEL_LONGEST_NAME) break;
            token.bytes[token.length] = 0;
            int found = model_find(part, token.bytes);
            if (n < MODEL_SHORTEST || found < 0) continue;
            if (seen[found / 8] >> found % 8 & 1) continue; //: once
            seen[found / 8] |= (unsigned char)(1 << found % 8); //: once
            known++;
            model_add_word(sums, found);
        }
    }
    if (known) share /= sqrt((model_real)known); //: damped
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] += share * sums[k];
    for (int r = 0; r < MODEL_LENGTH(model_required); r++) { //: required_words
        int token = MODEL_GET(model_required[r][0]);
        if (token < 0 || !(seen[token / 8] >> token % 8 & 1)) scores[MODEL_GET(model_required[r][1])] = -INFINITY;
    }
    return known > 0;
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

// Fill in each class's log score, note whether the row gave evidence, and give the best class, or -1.
static inline int model_scores(const MODEL_CELL *row, const char *const *texts, model_real *scores, int *informed) {
    (void)row, (void)texts, *informed = 0;
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] = (model_real)MODEL_GET(model_start[k]);
    // A column's curves are its means, scales and peaks.
    for (int j = 0; j < MODEL_LENGTH(model_curves); j++) { //: curves
        int column = j;
        column = MODEL_GET(model_curve_columns[j]); //: scattered
        model_real x = (model_real)model_number(row, column);
        if (isnan(x)) continue;
        *informed = 1;
        if (isinf(x)) return -1; //: clipped
        model_real low = MODEL_GET(model_clips[j][0]), high = MODEL_GET(model_clips[j][1]), logs[MODEL_CLASSES]; //: clipped
        x = x < low ? low : x > high ? high : x; //: clipped
        #if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__OPTIMIZE_SIZE__)
        #pragma GCC unroll 4
        #endif
        for (int k = 0; k < MODEL_CLASSES; k++) {
            model_real z = (x - MODEL_GET(model_curves[j][0][k])) * MODEL_GET(model_curves[j][1][k]);
            scores[k] += MODEL_GET(model_curves[j][2][k]) - z * z; //: unclipped
            logs[k] = MODEL_GET(model_curves[j][2][k]) - z * z; //: clipped
        }
        if (model_best(logs) < 0) return -1; //: clipped
        model_real top = logs[model_best(logs)], clip = MODEL_GET(model_clips[j][2]); //: clipped
        for (int k = 0; k < MODEL_CLASSES; k++) scores[k] -= top - logs[k] < clip ? top - logs[k] : clip; //: clipped
    }
    for (int j = 0; j < MODEL_LENGTH(model_bins); j++) { //: bins
        model_part part = MODEL_GET(model_bins[j]);
        MODEL_CELL x = model_number(row, part.column);
        if (isinf(x)) return -1;
        if (!isnan(x)) *informed |= model_add(scores, part.logs + model_rank(part, x), 1);
    }
    // The first logs are for the unseen. Categories that tell nothing share the next.
    for (int j = 0; j < MODEL_LENGTH(model_categories); j++) { //: categories
        model_part part = MODEL_GET(model_categories[j]);
        MODEL_CELL x = row[part.column];
        int found = model_rank(part, x), is_known = found < part.count && MODEL_GET(model_numbers[part.numbers + found]) == x;
        if (isnan(x)) continue;
        if (isinf(x) || (!is_known && part.coded && x != MODEL_UNSEEN)) return -1;
        *informed |= model_add(scores, part.logs + is_known * (1 + part.tells * found), 1);
    }
    int has_any = 0; //: presence
    for (int j = 0; j < MODEL_COLUMNS; j++) { //: counts
        if (!isfinite(row[j])) return -1;
        if (row[j] < 0) return -1; //: amounts
        if (row[j] != 0 && row[j] != 1) return -1; //: zero_or_one
        if (row[j] > 0) *informed |= model_add(scores, j, (model_real)row[j]); //: amounts
        if (row[j] > MODEL_THRESHOLD) has_any = 1, *informed |= model_add(scores, j, 1); //: presence
    }
    *informed |= !has_any; //: presence
    for (int r = 0; r < MODEL_LENGTH(model_required); r++) { //: required_counts
        if (row[MODEL_GET(model_required[r][0])] <= MODEL_THRESHOLD) scores[MODEL_GET(model_required[r][1])] = -INFINITY;
    }
    for (int j = 0; texts && j < MODEL_LENGTH(model_texts); j++) { //: texts
        model_part part = MODEL_GET(model_texts[j]);
        if (!texts[part.column]) return -1; //: messages
        int known = texts[part.column] ? model_add_text(scores, part, texts[part.column]) : 0;
        if (known < 0) return -1;
        *informed |= known;
    }
    int best = model_best(scores);
    // Rounding must not decide, as it would far from every class, or with large counts and a 32-bit double.
    for (int k = 0; best >= 0 && k < MODEL_CLASSES; k++) { //: doubles amounts
        model_real top = scores[best], far_out = sizeof top < 8 ? -1e3 : -1e8, slack = sizeof top < 8 ? 1e-4 : 1e-11;
        if (k != best && top < far_out && scores[k] >= top + top * slack - 20) return -1;
    }
    return best;
}

static inline int model_answer(const MODEL_CELL *row, const char *const *texts, float *out, int *informed) {
    model_real scores[MODEL_CLASSES];
    float total = 0;
    int ignored, best = model_scores(row, texts, scores, informed ? informed : &ignored);
    if (!out) return best;
    for (int k = 0; k < MODEL_CLASSES; k++) total += out[k] = best < 0 ? NAN : expf((float)(scores[k] - scores[best]));
    for (int k = 0; k < MODEL_CLASSES; k++) out[k] /= total;
    return best;
}

// Like `predict`, but MODEL_UNSURE where the class is less probable, or the row gave no evidence.
// Pass NULL for the row of a model that reads only text, and for the texts of one that reads none.
static inline int model_predict_sure(const MODEL_CELL *row, const char *const *texts, float min_confidence) {
    float p[MODEL_CLASSES];
    int informed, best = model_answer(row, texts, p, &informed);
    return best < 0 || (informed && p[best] >= min_confidence - 1e-6f) ? best : MODEL_UNSURE;
}

// Each `predict` gives the class's index, or -1 if the row is bad or rules out every class.
// Each `predict_proba` gives the same, and fills `out` with the probabilities, or with NaN.

static inline int model_predict(const MODEL_CELL row[MODEL_COLUMNS]) { //: tables counts
    return model_answer(row, 0, 0, 0);
}

static inline int model_predict_proba(const MODEL_CELL row[MODEL_COLUMNS], float out[MODEL_CLASSES]) { //: tables counts
    return model_answer(row, 0, out, 0);
}

static inline int model_predict_with_texts(const MODEL_CELL *row, const char *const *texts) { //: text_columns
    return model_answer(row, texts, 0, 0);
}

static inline int model_predict_proba_with_texts(const MODEL_CELL *row, const char *const *texts, float *out) { //: text_columns
    return model_answer(row, texts, out, 0);
}

static inline int model_predict_text(const char *text) { //: messages lone_text
    return model_answer(0, &text, 0, 0);
}

static inline int model_predict_proba_text(const char *text, float out[MODEL_CLASSES]) { //: messages lone_text
    return model_answer(0, &text, out, 0);
}

// A class's label as UTF-8, or NULL if there is no such class.
static inline const char *model_class_name(int k) {
    return k >= 0 && k < MODEL_CLASSES ? model_class_names[k] : 0;
}

#endif
