// The code of a C predictor. template.py explains its tags and slots.
// No table holds a pointer, so that all of them can stay in flash.
//
// The tokenizer does not copy its text, so that may be of any length. A `model_reader` is a place
// in it. To look ahead, read from a copy of the reader; to accept what was read, copy it back.
// Each of these calls the one above it:
//     model_decode      gives the next character of UTF-8
//     model_read        the next of its plain form, in which "Straße" is "strasse"
//     model_step        the next of those that is visible, with its role, such as letter or gap
//     model_next_word   a character whose role can start a word, and all that continue it
//     model_add_text    looks up each run of words, and adds its logs
// `model_role` finds a character's line of runs, and counts along them until one holds it.
// alphabet.py makes those runs and the folds, and inputs/features/words.py has the rules in Python.

#ifndef $guard
#define $guard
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
typedef char model_must_be_saved_as_utf_8[sizeof "é" == 3 ? 1 : -1]; //: unescaped

// An AVR would copy constants to RAM, and needs other instructions to read them from flash.
#ifdef __AVR__
#include <avr/pgmspace.h>
#define MODEL_FLASH PROGMEM
#define MODEL_GET(x) __extension__({ \
    char copy[sizeof(x)]; \
    *(__typeof__(&(x)))memcpy_P(copy, &(x), sizeof(x)); \
})
#else
#define MODEL_FLASH
#define MODEL_GET(x) (x)
#endif
#define MODEL_LENGTH(table) ((int)(sizeof(table) / sizeof *(table)))

#ifndef MODEL_CELL
#define MODEL_CELL float
#endif
typedef $real model_real; // for scores

#define MODEL_CLASSES $class_count
#define MODEL_COLUMNS $column_count
#define MODEL_BAD (-1) // The row is bad, or rules out every class.
#define MODEL_UNSURE (-2)
#define MODEL_TIE 1e-6f // Probabilities this close are equal.
// The cell for a category that the model has not seen.
#define MODEL_UNSEEN ((MODEL_CELL)-1e38) //: categories
// A value above this is present.
#define MODEL_THRESHOLD ((MODEL_CELL)$threshold) //: presence

// Callers read these, so they are in RAM.
static const char model_class_names[][$class_name_size] = $class_names;

// Each class's score before any cell is read.
static const float model_start[MODEL_CLASSES] MODEL_FLASH = $start;

// A number x adds peak - ((x - mean) * scale)^2 to each class's score.
typedef struct { //: curves
    int column;
    // A number outside these adds nothing.
    MODEL_CELL lowest, highest; //: clipped
    // No class falls further behind the best than this.
    model_real clip; //: clipped
    model_real means[MODEL_CLASSES], scales[MODEL_CLASSES], peaks[MODEL_CLASSES];
} model_curve_column;
static const model_curve_column model_curves[] MODEL_FLASH = $curves; //: curves

// A number adds the logs of the bin that it falls in.
typedef struct { //: bins
    int column;
    int edge_count;
    int first_edge; // in model_numbers
    int first_logs; // in model_logs, with a line for each bin
    MODEL_CELL lowest, highest; // A number outside these adds nothing.
} model_bin_column;
static const model_bin_column model_bins[] MODEL_FLASH = $bins; //: bins

// A category adds its logs.
typedef struct { //: categories
    int column;
    int category_count;
    int first_cell; // in model_numbers, which has the cell that stands for each category
    int first_logs; // in model_logs, with a line for the unseen, and then one for each category
    int name_list; // in model_first_lines
    char shares_logs; // whether all the categories have one line of logs
    char is_coded; // whether the cells are codes, so that any other number is an error
} model_category_column;
static const model_category_column model_categories[] MODEL_FLASH = $categories; //: categories

// In a column that had gaps in training, a gap adds logs, and so does a value.
typedef enum { MODEL_NUMBER, MODEL_CATEGORY, MODEL_TEXT } model_kind; //: gaps
typedef struct { //: gaps
    int column; // in the row, or among the texts
    int first_logs; // in model_logs, with a line for a gap, and then one for a value
    model_kind kind;
} model_gap_column;
static const model_gap_column model_gaps[] MODEL_FLASH = $gaps; //: gaps

// Class k is ruled out unless the row has this feature: a column, or a place in model_meanings.
typedef struct { //: required_counts required_words
    int feature, k;
} model_requirement;
static const model_requirement model_required[] MODEL_FLASH = //: required_counts required_words
    $required;

// These stand for a missing cell.
static const MODEL_CELL model_missing_numbers[] MODEL_FLASH = $missing_numbers; //: missing_numbers

static const MODEL_CELL model_numbers[] MODEL_FLASH = $numbers; //: bins categories

// Lines of a log for each class. A line that starts with NAN is no evidence.
static const float model_logs[][MODEL_CLASSES] MODEL_FLASH = $logs; //: logs

// Each column has a sorted list of names, which are its categories or tokens. A list is cut into
// lines, and a search goes straight to the right line and reads along it.
#define MODEL_LONGEST_NAME $longest_name //: categories texts
static const char model_names[][$line_size] MODEL_FLASH = $names; //: categories texts
// Where each list starts in model_names.
static const int model_first_lines[] MODEL_FLASH = $first_lines; //: categories texts
// Where each line starts in model_meanings.
static const int model_first_names[] MODEL_FLASH = $first_names; //: categories texts
// For each name, its place among its column's categories, or in model_words.
static const $meaning_type model_meanings[] MODEL_FLASH = $meanings; //: categories texts

// A token is a run of this many words or characters.
#define MODEL_SHORTEST $shortest //: texts
#define MODEL_LONGEST $longest //: texts

typedef struct { //: texts
    int text; // its place among the texts
    int name_list; // in model_first_lines
} model_text_column;
static const model_text_column model_texts[] MODEL_FLASH = $texts; //: texts

// A word has a shared line of logs, but for the classes that have a log of their own.
typedef struct { //: texts
    int shared_logs; // in model_logs
    int first_own; // in model_own_logs, where the next word's follow
} model_word;
static const model_word model_words[] MODEL_FLASH = $words; //: texts

typedef struct { //: texts
    unsigned short k;
    float log;
} model_own_log;
static const model_own_log model_own_logs[] MODEL_FLASH = $own_logs; //: texts

// A range of characters that have a plain form. The first becomes `to`, and the rest follow it.
typedef struct { //: texts
    long first, last, to;
} model_fold;
static const model_fold model_folds[] MODEL_FLASH = $folds; //: texts

// The roles that a character can play. Those with a capital can start a word.
enum { //: texts
    MODEL_GAP = 'g', MODEL_INVISIBLE = 'i', MODEL_KEYCAP = 'k', MODEL_JOINER = 'j',
    MODEL_MARK = 'm', MODEL_LETTER = 'L', MODEL_ALONE = 'A', MODEL_UNSPACED = 'U',
    MODEL_EMOJI = 'E', MODEL_HALF_FLAG = 'F'
};
// The runs "48g10L" say that 48 characters have the role g, and the next 10 the role L.
static const char model_role_runs[][$runs_size] MODEL_FLASH = $role_runs; //: texts
// The first character of each line of runs.
static const long model_role_starts[] MODEL_FLASH = $role_starts; //: texts

// An AVR's pointers reach only 64 KB, and the program needs some of that.
#ifdef __AVR__
typedef char model_must_fit_in_64_kb_of_flash[
    0L + sizeof model_start
    + sizeof model_curves //: curves
    + sizeof model_bins //: bins
    + sizeof model_categories //: categories
    + sizeof model_gaps //: gaps
    + sizeof model_required //: required_counts required_words
    + sizeof model_numbers //: bins categories
    + sizeof model_logs //: logs
    + sizeof model_names + sizeof model_first_names + sizeof model_meanings //: categories texts
    + sizeof model_words + sizeof model_own_logs //: texts
    + sizeof model_folds + sizeof model_role_runs + sizeof model_role_starts //: texts
    < 60000 ? 1 : -1];
#endif

// A numeric column's cell, or NAN if it is missing.
static inline MODEL_CELL model_number(const MODEL_CELL *row, int column) { //: curves bins gaps
    for (int j = 0; j < MODEL_LENGTH(model_missing_numbers); j++) { //: missing_numbers
        if (row[column] == MODEL_GET(model_missing_numbers[j])) return NAN;
    }
    return row[column];
}

// Add a line of logs to the scores, and say whether that was evidence.
static inline int model_add( //: bins categories gaps counts
    model_real *scores, int line, model_real times
) {
    if (isnan(MODEL_GET(model_logs[line][0]))) return 0;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        scores[k] += times * (model_real)MODEL_GET(model_logs[line][k]);
    }
    return 1;
}

// How many of `count` rising numbers, from model_numbers[first] on, are below x.
static inline int model_rank(int first, int count, MODEL_CELL x) { //: bins categories
    int low = 0, high = count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (MODEL_GET(model_numbers[first + middle]) < x) low = middle + 1;
        else high = middle;
    }
    return low;
}

// Like strcmp. It leaves `known` at the next name of its line.
static inline int model_compare(const char *name, const char **known) { //: categories texts
    int order = 0;
    char byte;
    do {
        byte = MODEL_GET(**known);
        ++*known;
        if (order == 0) order = (unsigned char)*name++ - (unsigned char)byte;
    } while (byte);
    return order;
}

// The place in model_meanings of a name in one of the lists, or -1.
static inline int model_find(int name_list, const char *name) { //: categories texts
    int low = MODEL_GET(model_first_lines[name_list]);
    int high = MODEL_GET(model_first_lines[name_list + 1]);
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        const char *first = model_names[middle];
        if (model_compare(name, &first) < 0) high = middle;
        else low = middle;
    }
    const char *known = model_names[low];
    int end = MODEL_GET(model_first_names[high]);
    for (int place = MODEL_GET(model_first_names[low]); place < end; place++) {
        if (model_compare(name, &known) == 0) return place;
    }
    return -1;
}

// The cell that stands for a category. NULL is missing. In another column, it makes the row bad.
static inline MODEL_CELL model_category(int column, const char *name) { //: categories
    if (!name) return NAN;
    for (int j = 0; j < MODEL_LENGTH(model_categories); j++) {
        model_category_column part = MODEL_GET(model_categories[j]);
        if (part.column != column) continue;
        int place = model_find(part.name_list, name);
        if (place < 0) return MODEL_UNSEEN;
        int category = (int)MODEL_GET(model_meanings[place]);
        return MODEL_GET(model_numbers[part.first_cell + category]);
    }
    return INFINITY;
}

// A place in a text.
typedef struct { //: texts
    const unsigned char *next;
    int fold; // where to go on in model_folds, within a character that folds to several
    int joined; // whether a joiner came before the last character
} model_reader;

// Once a token is too long to be known, its length stays past MODEL_LONGEST_NAME.
typedef struct { //: texts
    char bytes[MODEL_LONGEST_NAME + 5]; // with room for one more character, and the final 0
    int length;
} model_token;

// The next character of UTF-8: 0 at the end, or -1 if it is not valid.
static inline long model_decode(const unsigned char **next) { //: texts
    long code = **next;
    if (code == 0) return 0;
    ++*next;
    if (code < 0x80) return code;
    if (code < 0xc0 || code >= 0xf8) return -1;
    int more = 1; // the bytes that follow the first, with six bits in each
    long least = 0x80; // A smaller code must be written in fewer bytes.
    if (code >= 0xf0) {
        more = 3;
        least = 0x10000;
    } else if (code >= 0xe0) {
        more = 2;
        least = 0x800;
    }
    code &= 0x3f >> more;
    for (; more > 0; more--) {
        if ((**next & 0xc0) != 0x80) return -1;
        code = code << 6 | (**next & 0x3f);
        ++*next;
    }
    return code < least || code > 0x10ffff ? -1 : code;
}

// Add a character to a token, in UTF-8.
static inline void model_append(model_token *token, long code) { //: texts
    if (token->length > MODEL_LONGEST_NAME) return;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000); // bytes after the first
    long size_mark = more ? (0xf80L >> more) & 0xff : 0; // 0xc0, 0xe0 or 0xf0
    token->bytes[token->length++] = (char)(size_mark | (code >> (6 * more)));
    while (more--) token->bytes[token->length++] = (char)(0x80 | ((code >> (6 * more)) & 0x3f));
}

static inline char model_role(long code) { //: texts
    int line = MODEL_LENGTH(model_role_starts) - 1;
    for (int j = 1; j < MODEL_LENGTH(model_role_starts); j++) {
        if (MODEL_GET(model_role_starts[j]) > code) {
            line = j - 1;
            break;
        }
    }
    long ahead = code - MODEL_GET(model_role_starts[line]);
    long length = 0;
    for (const char *run = model_role_runs[line];; run++) {
        char symbol = MODEL_GET(*run);
        if (symbol <= '9') {
            length = 10 * length + (symbol - '0');
            continue;
        }
        ahead -= length ? length : 1;
        if (ahead < 0) return symbol;
        length = 0;
    }
}

// The next character of the folded text. Each range of model_folds that holds a character gives
// one character of its plain form, so the reader stays on it until it has given them all.
static inline long model_read(model_reader *reader) { //: texts
    const unsigned char *after = reader->next;
    long code = model_decode(&after);
    long plain = code >= 'A' && code <= 'Z' ? code - 'A' + 'a' : code;
    int is_found = 0;
    for (int j = reader->fold; code >= 0x80 && j < MODEL_LENGTH(model_folds); j++) {
        model_fold fold = MODEL_GET(model_folds[j]);
        if (code < fold.first || code > fold.last) continue;
        if (is_found) {
            reader->fold = j;
            return plain;
        }
        is_found = 1;
        plain = fold.to + code - fold.first;
    }
    reader->next = after;
    reader->fold = 0;
    return plain;
}

// Read the next visible character into `code`, and give its role.
static inline char model_step(model_reader *reader, long *code) { //: texts
    reader->joined = 0;
    for (;;) {
        *code = model_read(reader);
        char role = model_role(*code);
        if (role == MODEL_JOINER) reader->joined = 1;
        else if (role != MODEL_INVISIBLE) return role;
    }
}

// Add the next character to a token, or one space for a run of white space. At the end, give 0.
static inline int model_next_character(model_reader *reader, model_token *token) { //: characters
    long code;
    char role = model_step(reader, &code);
    if (!code) return 0;
    if (role == MODEL_GAP) {
        model_reader ahead = *reader;
        while (model_step(&ahead, &code) == MODEL_GAP) *reader = ahead;
        code = ' ';
    }
    model_append(token, code);
    return 1;
}

// A script without spaces is cut into overlapping pieces of this length.
#define MODEL_PIECE 3 //: words
#define MODEL_ZERO_WIDTH_JOINER 0x200d //: words

// Whether a character and the keycap after it make an emoji.
static inline int model_is_key(model_reader after, long code) { //: words
    int is_key = code == '#' || code == '*' || (code >= '0' && code <= '9');
    return is_key && model_step(&after, &code) == MODEL_KEYCAP;
}

static inline int model_continues(char word_role, char role, int joined) { //: words
    if (role == MODEL_MARK) {
        return word_role == MODEL_LETTER || word_role == MODEL_ALONE || word_role == MODEL_EMOJI;
    }
    if (role != word_role) return 0;
    if (role == MODEL_EMOJI) return joined;
    return role != MODEL_ALONE;
}

// Add the rest of a word to a token, after its first character.
static inline void model_finish_word( //: words
    model_reader *reader, model_token *token, char word_role
) {
    model_reader second = *reader;
    for (int length = 1;;) {
        model_reader ahead = *reader;
        long code;
        char role = model_step(&ahead, &code);
        if (!model_continues(word_role, role, ahead.joined) || model_is_key(ahead, code)) return;
        if (word_role == MODEL_UNSPACED && ++length > MODEL_PIECE) {
            *reader = second; // The next piece starts one character on.
            return;
        }
        if (role == MODEL_EMOJI) model_append(token, MODEL_ZERO_WIDTH_JOINER);
        model_append(token, code);
        if (role == MODEL_HALF_FLAG) word_role = MODEL_ALONE;
        *reader = ahead;
    }
}

// Add the next word to a token. At the end, give 0.
static inline int model_next_word(model_reader *reader, model_token *token) { //: words
    for (;;) {
        long first, second;
        char role = model_step(reader, &first);
        if (!first) return 0;
        if (model_is_key(*reader, first)) {
            model_step(reader, &second);
            model_append(token, first);
            model_append(token, second);
            return 1;
        }
        // scikit-learn's words have two letters or more.
        model_reader ahead = *reader; //: pattern
        if (model_step(&ahead, &second) != MODEL_LETTER) continue; //: pattern
        if (role <= 'Z') {
            model_append(token, first);
            model_finish_word(reader, token, role);
            return 1;
        }
    }
}

// Add the logs of the word at a place in model_meanings.
static inline void model_add_word(model_real *sums, int place) { //: texts
    int index = (int)MODEL_GET(model_meanings[place]);
    model_word word = MODEL_GET(model_words[index]);
    int own = word.first_own;
    int end = MODEL_GET(model_words[index + 1].first_own);
    for (int k = 0; k < MODEL_CLASSES; k++) {
        if (own < end && MODEL_GET(model_own_logs[own].k) == (unsigned)k) {
            sums[k] += (model_real)MODEL_GET(model_own_logs[own].log);
            own++;
        } else {
            sums[k] += (model_real)MODEL_GET(model_logs[word.shared_logs][k]);
        }
    }
}

static inline int model_is_readable(const char *text) { //: texts
    const unsigned char *next = (const unsigned char *)text;
    while (*next) {
        long code = model_decode(&next);
        if (code < 0) return 0;
        // scikit-learn's lower case of a capital sigma depends on the letters round it.
        if (code == 0x3a3) return 0; //: sigma
    }
    return 1;
}

// `seen` has a bit for each place in model_meanings.
static inline int model_was_seen(const unsigned char *seen, int place) { //: once
    return place >= 0 && (seen[place / 8] >> place % 8 & 1);
}

// Add a text's tokens to the scores, and say whether any was known.
static inline int model_add_text(model_real *scores, int name_list, const char *text) { //: texts
    model_real sums[MODEL_CLASSES] = {0};
    unsigned char seen[MODEL_LENGTH(model_meanings) / 8 + 1] = {0}; //: once
    long known = 0;
    model_reader reader = {(const unsigned char *)text, 0, 0};
    while (*reader.next) {
        // Try each token that starts here, and then move on by one unit.
        model_reader ahead = reader;
        model_token token;
        token.length = 0;
        for (int size = 1; size <= MODEL_LONGEST; size++) {
            if (size > 1) model_append(&token, ' '); //: words
            int has_more = model_next_word(&ahead, &token); //: words
            int has_more = model_next_character(&ahead, &token); //: characters
            if (size == 1) reader = ahead;
            if (!has_more || token.length > MODEL_LONGEST_NAME) break;
            token.bytes[token.length] = 0;
            int place = model_find(name_list, token.bytes);
            if (size < MODEL_SHORTEST || place < 0) continue;
            if (model_was_seen(seen, place)) continue; //: once
            seen[place / 8] |= (unsigned char)(1 << place % 8); //: once
            known++;
            model_add_word(sums, place);
        }
    }
    for (int k = 0; k < MODEL_CLASSES; k++) {
        // The words of one message are far from independent, so many count for less.
        if (known) sums[k] /= sqrt((model_real)known); //: damped
        scores[k] += sums[k];
    }
    for (int j = 0; j < MODEL_LENGTH(model_required); j++) { //: required_words
        model_requirement required = MODEL_GET(model_required[j]);
        if (!model_was_seen(seen, required.feature)) scores[required.k] = -INFINITY;
    }
    return known > 0;
}

// The first of the best classes, or MODEL_BAD if all are ruled out.
static inline int model_best(const model_real *scores) {
    int best = MODEL_BAD;
    model_real top = (model_real)-INFINITY;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        best = scores[k] > top ? k : best;
        top = scores[k] > top ? scores[k] : top;
    }
    return best;
}

// Add the logs of one column's curves at x.
static inline void model_add_curves( //: curves
    model_real *scores, const model_curve_column *curves, model_real x
) {
    #if defined(__GNUC__) && __GNUC__ >= 8 && !defined(__OPTIMIZE_SIZE__)
    #pragma GCC unroll 4
    #endif
    for (int k = 0; k < MODEL_CLASSES; k++) {
        model_real z = (x - MODEL_GET(curves->means[k])) * MODEL_GET(curves->scales[k]);
        scores[k] += MODEL_GET(curves->peaks[k]) - z * z;
    }
}

// Below the score `far_out`, rounding could decide, so the best class needs a clear lead.
static inline int model_is_clear(const model_real *scores, int best) { //: doubles amounts
    int is_float = sizeof(model_real) < 8; // An AVR's double is one.
    model_real far_out = is_float ? -1e3 : -1e8;
    model_real rounding = is_float ? 1e-4 : 1e-11;
    model_real clear_lead = 20;
    model_real top = scores[best];
    if (top >= far_out) return 1;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        if (k != best && scores[k] >= top + top * rounding - clear_lead) return 0;
    }
    return 1;
}

// Fill in each class's score, note whether the row gave evidence, and give the best class.
static inline int model_score(
    const MODEL_CELL *row, const char *const *texts, model_real *scores, int *informed
) {
    (void)row;
    (void)texts;
    *informed = 0;
    for (int k = 0; k < MODEL_CLASSES; k++) scores[k] = (model_real)MODEL_GET(model_start[k]);

    for (int j = 0; j < MODEL_LENGTH(model_curves); j++) { //: unclipped
        MODEL_CELL x = model_number(row, MODEL_GET(model_curves[j].column));
        if (isnan(x)) continue;
        model_add_curves(scores, &model_curves[j], (model_real)x);
        *informed = 1;
    }
    for (int j = 0; j < MODEL_LENGTH(model_curves); j++) { //: clipped
        const model_curve_column *curves = &model_curves[j];
        MODEL_CELL x = model_number(row, MODEL_GET(curves->column));
        if (isinf(x)) return MODEL_BAD;
        if (isnan(x) || x < MODEL_GET(curves->lowest) || x > MODEL_GET(curves->highest)) continue;
        model_real logs[MODEL_CLASSES] = {0};
        model_add_curves(logs, curves, (model_real)x);
        int top = model_best(logs);
        if (top == MODEL_BAD) return MODEL_BAD;
        model_real clip = MODEL_GET(curves->clip);
        for (int k = 0; k < MODEL_CLASSES; k++) {
            model_real behind = logs[top] - logs[k];
            scores[k] -= behind < clip ? behind : clip;
        }
        *informed = 1;
    }
    for (int j = 0; j < MODEL_LENGTH(model_bins); j++) { //: bins
        model_bin_column part = MODEL_GET(model_bins[j]);
        MODEL_CELL x = model_number(row, part.column);
        if (isinf(x)) return MODEL_BAD;
        if (isnan(x) || x < part.lowest || x > part.highest) continue;
        int bin = model_rank(part.first_edge, part.edge_count, x);
        *informed |= model_add(scores, part.first_logs + bin, 1);
    }
    for (int j = 0; j < MODEL_LENGTH(model_categories); j++) { //: categories
        model_category_column part = MODEL_GET(model_categories[j]);
        MODEL_CELL x = row[part.column];
        if (isinf(x)) return MODEL_BAD;
        if (isnan(x)) continue;
        int rank = model_rank(part.first_cell, part.category_count, x);
        int line = part.first_logs;
        if (rank < part.category_count && MODEL_GET(model_numbers[part.first_cell + rank]) == x) {
            line += part.shares_logs ? 1 : 1 + rank;
        } else if (part.is_coded && x != MODEL_UNSEEN) {
            return MODEL_BAD;
        }
        *informed |= model_add(scores, line, 1);
    }
    for (int j = 0; j < MODEL_LENGTH(model_texts); j++) { //: texts
        model_text_column part = MODEL_GET(model_texts[j]);
        const char *text = texts ? texts[part.text] : 0;
        if (!text) return MODEL_BAD; //: messages
        if (!text) continue; //: text_columns
        if (!model_is_readable(text)) return MODEL_BAD;
        *informed |= model_add_text(scores, part.name_list, text);
    }
    for (int j = 0; j < MODEL_LENGTH(model_gaps); j++) { //: gaps
        model_gap_column part = MODEL_GET(model_gaps[j]);
        int is_gap;
        if (part.kind == MODEL_TEXT) {
            is_gap = !texts || !texts[part.column];
            // Empty text was a gap in the table that the model was trained on.
            is_gap = is_gap || !*texts[part.column]; //: from_table
        } else if (part.kind == MODEL_CATEGORY) {
            is_gap = isnan(row[part.column]);
        } else {
            is_gap = isnan(model_number(row, part.column));
        }
        *informed |= model_add(scores, is_gap ? part.first_logs : part.first_logs + 1, 1);
    }

    // In a model of counts, line j of model_logs is for column j.
    for (int j = 0; j < MODEL_COLUMNS; j++) { //: amounts
        if (!isfinite(row[j]) || row[j] < 0) return MODEL_BAD;
        if (row[j] > 0) *informed |= model_add(scores, j, (model_real)row[j]);
    }
    // In a model of presence, line j of model_logs is for column j.
    int has_any = 0; //: presence
    for (int j = 0; j < MODEL_COLUMNS; j++) { //: presence
        if (!isfinite(row[j])) return MODEL_BAD;
        if (row[j] != 0 && row[j] != 1) return MODEL_BAD; //: zero_or_one
        if (row[j] <= MODEL_THRESHOLD) continue;
        has_any = 1;
        *informed |= model_add(scores, j, 1);
    }
    // To have no feature at all is evidence too.
    if (!has_any) *informed = 1; //: presence
    for (int j = 0; j < MODEL_LENGTH(model_required); j++) { //: required_counts
        model_requirement required = MODEL_GET(model_required[j]);
        if (row[required.feature] <= MODEL_THRESHOLD) scores[required.k] = -INFINITY;
    }

    int best = model_best(scores);
    if (best != MODEL_BAD && !model_is_clear(scores, best)) return MODEL_BAD; //: doubles amounts
    return best;
}

// Give the best class. Unless they are NULL, fill in the probabilities and `informed`.
static inline int model_answer(
    const MODEL_CELL *row, const char *const *texts, float *out, int *informed
) {
    model_real scores[MODEL_CLASSES];
    int ignored;
    int best = model_score(row, texts, scores, informed ? informed : &ignored);
    if (!out) return best;
    float total = 0;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        out[k] = best == MODEL_BAD ? NAN : expf((float)(scores[k] - scores[best]));
        total += out[k];
    }
    for (int k = 0; k < MODEL_CLASSES; k++) out[k] /= total;
    return best;
}

// Each `predict` gives the class's index, or MODEL_BAD, which is -1.
// Each `predict_proba` gives the same, and fills `out` with the probabilities, or with NAN.

static inline int model_predict(const MODEL_CELL row[MODEL_COLUMNS]) { //: tables counts
    return model_answer(row, 0, 0, 0);
}

static inline int model_predict_proba( //: tables counts
    const MODEL_CELL row[MODEL_COLUMNS], float out[MODEL_CLASSES]
) {
    return model_answer(row, 0, out, 0);
}

static inline int model_predict_with_texts( //: text_columns
    const MODEL_CELL *row, const char *const *texts
) {
    return model_answer(row, texts, 0, 0);
}

static inline int model_predict_proba_with_texts( //: text_columns
    const MODEL_CELL *row, const char *const *texts, float out[MODEL_CLASSES]
) {
    return model_answer(row, texts, out, 0);
}

static inline int model_predict_text(const char *text) { //: messages lone_text
    return model_answer(0, &text, 0, 0);
}

static inline int model_predict_proba_text( //: messages lone_text
    const char *text, float out[MODEL_CLASSES]
) {
    return model_answer(0, &text, out, 0);
}

// Like `predict`, but MODEL_UNSURE where the class is less probable, or the row gave no evidence.
// Pass NULL for the row of a model that reads only text, and for the texts of one that reads none.
static inline int model_predict_sure(
    const MODEL_CELL *row, const char *const *texts, float min_confidence
) {
    float p[MODEL_CLASSES];
    int informed;
    int best = model_answer(row, texts, p, &informed);
    if (best == MODEL_BAD) return MODEL_BAD;
    return informed && p[best] >= min_confidence - MODEL_TIE ? best : MODEL_UNSURE;
}

// A class's label as UTF-8, or NULL if there is no such class.
static inline const char *model_class_name(int k) {
    return k >= 0 && k < MODEL_CLASSES ? model_class_names[k] : 0;
}

#endif
