// The code of the C learner. template.py explains its tags and slots.

// Naive Bayes that goes on learning: a $class_name, exported by pynb $version.
// It is C99 and C++, and uses no heap. Link with -lm.
//
// Start from the model that was shipped, and fill a row with a cell for each column:
//     static model_state s;
//     model_init(&s);
//     MODEL_CELL row[MODEL_COLUMNS] = {0};
// Learn that the row is of class 0, with a weight of 1:
//     model_learn(&s, row, 0, 1);
// Ask for the index of a row's class, which is -1 for a bad row:
//     int k = model_predict(&s, row);
// Follow drift, by letting all that was learned count half:
//     model_fade(&s, 0.5f);
// To survive a restart, store the state byte for byte. If its signature is not MODEL_SIGNATURE
// when you restore it, call model_init.
//
$classes_and_columns

// One model may be included twice. Another of the same name has another guard.
#ifndef MODEL_LEARNER_$signature
#define MODEL_LEARNER_$signature
#ifdef MODEL_CLASSES
#error "Another model has this name: export one of them with another --name"
#endif
#if __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__)
#error "This file needs NaN, and sums that round as they are written: add -fno-fast-math"
#endif

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#ifndef MODEL_CELL
#define MODEL_CELL float
#endif
// A column lies too far from 0 for a float: centre it, or #define MODEL_CELL double.
typedef char model_cells_must_have_64_bits[sizeof(MODEL_CELL) < 8 ? -1 : 1]; //: far_from_zero

// An AVR would copy constants to RAM, and needs other functions to read them from flash.
#ifdef __AVR__
#include <avr/pgmspace.h>
#define MODEL_FLASH PROGMEM
#define MODEL_MEMCPY memcpy_P
#define MODEL_READ_INT(in_flash) ((int)pgm_read_word(in_flash)) //: some_numbers flags counts
#define MODEL_READ_CELL(in_flash) pgm_read_float(in_flash)
typedef char model_cells_must_have_32_bits[sizeof(MODEL_CELL) == 4 ? 1 : -1];
#else
#define MODEL_FLASH
#define MODEL_MEMCPY memcpy
#define MODEL_READ_INT(in_flash) (*(in_flash)) //: some_numbers flags counts
#define MODEL_READ_CELL(in_flash) (*(in_flash))
#endif

// ---- Sizes and settings

#define MODEL_SIGNATURE UINT32_C(0x$signature)
#define MODEL_CLASSES $class_count
#define MODEL_COLUMNS $column_count
#define MODEL_NUMBERS $number_count // columns of numbers //: numbers
#define MODEL_FLAGS $flag_count // columns of yes or no //: flags
#define MODEL_COUNTS $count_count // columns of counts //: counts
#define MODEL_CATEGORY_COLUMNS $category_column_count //: categories
#define MODEL_CATEGORIES $category_count // in all of those together //: categories
#define MODEL_LONGEST_NAME $longest_name // of a category, in bytes //: categories
#define MODEL_ALPHA $alpha //: categories flags counts
#define MODEL_THRESHOLD ((MODEL_CELL)$threshold) //: flags
#define MODEL_VAR_SMOOTHING $var_smoothing //: var_smoothing
#define MODEL_DDOF $ddof //: ddof

// ---- The state

// What a class has learned of a column of numbers. The mean is kept as its shift from the mean
// that was shipped, so that a float has digits to spare where values are like 1013.25.
typedef struct { //: numbers
    float weight;
    float shift;
    float variance;
} model_moments;

// The weight of a class's rows that had a flag, and of those that lacked it.
typedef struct { //: flags
    float present;
    float absent;
} model_flag;

// All that a class has learned. Its weight is the sum of its rows' weights.
typedef struct {
    float weight;
    model_moments numbers[MODEL_NUMBERS]; //: numbers
    float categories[MODEL_CATEGORIES]; // one column's counts after another's //: categories
    model_flag flags[MODEL_FLAGS]; //: flags
    float counts[MODEL_COUNTS]; //: counts
} model_class;

// All that changes. It holds no pointer, so it can be stored and restored byte for byte.
typedef struct {
    uint32_t signature; // MODEL_SIGNATURE, if the state belongs to this file
    uint32_t phase;     // of the dither, which model_add explains
    model_class classes[MODEL_CLASSES];
} model_state;

// A column of categories.
typedef struct { //: categories
    int column;     // its place in a row
    int first;      // the place of its first category among a class's counts
    int size;       // how many categories it has
    float outcomes; // how many share the smoothing, which min_categories can raise
    char is_coded;  // whether cells are 0, 1, 2..., in place of categories that are no numbers
    char is_pruned; // whether learning passes over other categories
} model_category_column;

// One way to write a category, for model_category.
typedef struct { //: categories
    int column;
    MODEL_CELL cell;
    char name[MODEL_LONGEST_NAME + 1];
} model_spelling;

// ---- The model as it was shipped

// Callers read these, so they are in RAM.
static const char model_class_names[][$class_name_size] = $class_names;

// The priors are fixed, and learning leaves them alone.
static const float model_log_priors[] MODEL_FLASH = $log_priors; //: fixed_priors

// Numbers that stand for a missing cell.
static const MODEL_CELL model_gaps[] MODEL_FLASH = $gaps; //: gaps

// Where each column of numbers is in a row.
static const int model_number_columns[] MODEL_FLASH = $number_columns; //: some_numbers

// By column, and then by class. A class that had no value in a column has the first class's mean.
static const MODEL_CELL model_shipped_means[][MODEL_CLASSES] MODEL_FLASH = $means; //: numbers

static const model_category_column model_category_columns[] MODEL_FLASH = { //: categories
    $category_columns
};

// The cell that stands for each category, in the order of a class's counts.
static const MODEL_CELL model_category_cells[] MODEL_FLASH = $category_cells; //: categories

static const model_spelling model_spellings[] MODEL_FLASH = $spellings; //: categories

// Where each flag is in a row.
static const int model_flag_columns[] MODEL_FLASH = $flag_columns; //: flags

// Where each count is in a row.
static const int model_count_columns[] MODEL_FLASH = $count_columns; //: counts

static const model_state model_shipped MODEL_FLASH = {MODEL_SIGNATURE, 0, {
    $classes
}};

// ---- Limits and cells

// Past this size, the square of a cell or the product of a cell and a weight could overflow.
#define MODEL_LARGEST 1e15f
// A class stops fading at this weight, which leaves a float room for its smaller counts.
#define MODEL_LIGHTEST 1e-30f
// Past this size, a score's rounding can show in the third decimal of a probability.
#define MODEL_FAR_SCORE 1e4f
// Where no class has any spread, each gets this share of the whole column's variance.
#define MODEL_NO_SPREAD 1e-9f //: borrowing
// The cell for a category that the model lacks.
#define MODEL_UNSEEN ((MODEL_CELL)-1e38) //: categories

static inline MODEL_CELL model_cell(const MODEL_CELL *row, int column) {
    // A number that stands for a missing cell becomes NAN.
    for (size_t i = 0; i < sizeof model_gaps / sizeof *model_gaps; i++) { //: gaps
        if (row[column] == MODEL_READ_CELL(&model_gaps[i])) return NAN;
    }
    return row[column];
}

static inline int model_is_too_large(MODEL_CELL x) { //: numbers flags counts
    return fabsf((float)x) > MODEL_LARGEST;
}

// ---- Arithmetic that lasts

// The next of a sequence that covers -0.5 to 0.5 evenly. It steps round by the golden ratio.
static inline float model_next_dither(uint32_t *phase) {
    *phase += UINT32_C(2654435769);
    return (float)(int32_t)*phase / 4294967296.0f;
}

// *sum += step. Plain floats stop counting, as 16,777,216 + 1 always rounds back down. So what
// rounding loses is added again, with a dither of up to half the spacing of floats. The sum then
// rounds up just often enough to be right on average. This is stochastic rounding.
static inline void model_add(float *sum, float step, float dither) {
    float before = *sum;
    *sum += step;
    float lost = step - (*sum - before);
    if (lost == 0) return;
    int exponent;
    frexpf(*sum, &exponent);
    *sum += lost + ldexpf(dither, exponent - FLT_MANT_DIG);
}

// Multiply a weight, but never down to 0: what has once happened stays possible.
static inline void model_scale(float *weight, float factor) {
    if (*weight > 0) *weight = fmaxf(*weight * factor, FLT_MIN);
}

// log P(outcome) = log((count + alpha) / (total + alpha * outcomes))
static inline float model_log_share( //: categories flags counts
    float count, float total, float outcomes
) {
    return logf((count + MODEL_ALPHA) / (total + MODEL_ALPHA * outcomes));
}

// ---- Numbers: in each class, each column follows a bell curve
static inline MODEL_CELL model_number(const MODEL_CELL *row, int j) { //: numbers
    return model_cell(row, j); //: only_numbers
    return model_cell(row, MODEL_READ_INT(&model_number_columns[j])); //: some_numbers
}

static inline MODEL_CELL model_shipped_mean(int k, int j) { //: numbers
    return MODEL_READ_CELL(&model_shipped_means[j][k]);
}

// How far x is above the mean that was shipped.
static inline float model_shift(MODEL_CELL x, int k, int j) { //: numbers
    return (float)(x - model_shipped_mean(k, j));
}

// Make `all` the moments of its own rows and those of `part` together. `part` is used up.
static inline void model_combine( //: numbers
    model_moments *all, model_moments *part, float dither
) {
    // Moving the heavier of the two, by the smaller step, rounds least.
    if (part->weight > all->weight) {
        model_moments lighter = *all;
        *all = *part;
        *part = lighter;
    }
    if (part->weight == 0) return;

    model_add(&all->weight, part->weight, dither);
    float share = part->weight / all->weight;
    float gap = part->shift - all->shift;
    model_add(&all->shift, share * gap, dither);
    float spread = part->variance + (1 - share) * gap * gap;
    model_add(&all->variance, share * (spread - all->variance), dither);
}

static inline void model_learn_number( //: numbers
    model_state *s, int k, int j, MODEL_CELL x, float weight, float dither
) {
    if (isnan(x)) return;
    model_moments one_row = {weight, model_shift(x, k, j), 0};
    model_combine(&s->classes[k].numbers[j], &one_row, dither);
}

// A column's moments over all classes. The shift is from the first class's shipped mean.
static inline model_moments model_whole_column(const model_state *s, int j) { //: numbers
    model_moments whole = {0, 0, 0};
    for (int k = 0; k < MODEL_CLASSES; k++) {
        model_moments part = s->classes[k].numbers[j];
        part.shift += model_shift(model_shipped_mean(k, j), 0, j);
        model_combine(&whole, &part, 0);
    }
    return whole;
}

// Squared deviations are divided by weight - ddof. A class that is no heavier has no spread.
static inline float model_ddof_correction(float weight) { //: ddof
    return weight > MODEL_DDOF ? weight / (weight - MODEL_DDOF) : 0;
}

// What var_smoothing adds to every variance: a share of the largest of any column.
static inline float model_added_variance(const model_state *s) { //: var_smoothing
    float largest = 0;
    for (int j = 0; j < MODEL_NUMBERS; j++) {
        float variance = model_whole_column(s, j).variance;
        if (variance > largest) largest = variance;
    }
    return MODEL_VAR_SMOOTHING * largest;
}

// The variance for a class that has no spread of its own, as if it had one more, typical row.
static inline float model_borrowed_variance( //: borrowing
    const model_state *s, int k, int j, const model_moments *whole
) {
    float typical = 0;
    for (int c = 0; c < MODEL_CLASSES; c++) {
        const model_moments *each = &s->classes[c].numbers[j];
        typical += each->weight / whole->weight * each->variance;
    }
    // If no class has any spread, the column tells them apart perfectly.
    if (typical == 0) return MODEL_NO_SPREAD * whole->variance;
    return typical / (s->classes[k].numbers[j].weight + 1);
}

// The log of a bell curve's height, `gap` from its mean, less a constant that all curves share.
static inline float model_log_density(float gap, float variance) { //: numbers
    variance = fmaxf(variance, FLT_MIN); // A stuck sensor's spread can fade to nothing.
    return -(logf(variance) + gap * gap / variance) / 2;
}

static inline void model_score_numbers( //: numbers
    const model_state *s, const MODEL_CELL *row, float *scores
) {
    float added_variance = model_added_variance(s); //: var_smoothing
    for (int j = 0; j < MODEL_NUMBERS; j++) {
        MODEL_CELL x = model_number(row, j);
        if (isnan(x)) continue;
        model_moments whole = model_whole_column(s, j);
        if (whole.variance == 0) continue; // One value in all is no evidence.

        for (int k = 0; k < MODEL_CLASSES; k++) {
            const model_moments *own = &s->classes[k].numbers[j];
            // A class that has had no value here takes the whole column's curve.
            if (own->weight == 0) own = &whole;
            float gap = model_shift(x, k, j) - own->shift;
            float variance = own->variance;
            if (own != &whole) variance *= model_ddof_correction(own->weight); //: ddof
            if (variance == 0) variance = model_borrowed_variance(s, k, j, &whole); //: borrowing
            variance += added_variance; //: var_smoothing
            scores[k] += model_log_density(gap, variance);
        }
    }
}

// ---- Categories: each class counts how often each has come
enum { MODEL_IS_MISSING = -1, MODEL_IS_NEW = -2, MODEL_IS_BAD = -3 }; //: categories

static inline model_category_column model_read_column(int j) { //: categories
    model_category_column column;
    MODEL_MEMCPY(&column, &model_category_columns[j], sizeof column);
    return column;
}

// The place of a row's category among a class's counts, or else why it has none.
static inline int model_find( //: categories
    const MODEL_CELL *row, const model_category_column *column
) {
    MODEL_CELL x = row[column->column];
    if (isnan(x)) return MODEL_IS_MISSING;
    for (int place = column->first; place < column->first + column->size; place++) {
        if (x == MODEL_READ_CELL(&model_category_cells[place])) return place;
    }
    if (isnan(model_cell(row, column->column))) return MODEL_IS_MISSING; //: gaps
    if (isinf(x) || (column->is_coded && x != MODEL_UNSEEN)) return MODEL_IS_BAD;
    return MODEL_IS_NEW;
}

// Whether the state has a count for each of the row's categories that is to be learned.
static inline int model_has_room(const MODEL_CELL *row) { //: categories
    for (int j = 0; j < MODEL_CATEGORY_COLUMNS; j++) {
        model_category_column column = model_read_column(j);
        if (model_find(row, &column) == MODEL_IS_NEW && !column.is_pruned) return 0;
    }
    return 1;
}

static inline void model_score_categories( //: categories
    const model_state *s, const MODEL_CELL *row, float *scores
) {
    for (int j = 0; j < MODEL_CATEGORY_COLUMNS; j++) {
        model_category_column column = model_read_column(j);
        int place = model_find(row, &column);
        if (place == MODEL_IS_MISSING) continue;
        // A new category is no evidence, unless min_categories has kept a share for it.
        if (place == MODEL_IS_NEW && column.outcomes == (float)column.size) continue;

        for (int k = 0; k < MODEL_CLASSES; k++) {
            const float *counts = s->classes[k].categories;
            float count = place == MODEL_IS_NEW ? 0 : counts[place];
            float total = 0;
            for (int i = 0; i < column.size; i++) total += counts[column.first + i];
            scores[k] += model_log_share(count, total, column.outcomes);
        }
    }
}

// ---- Flags: a cell above the threshold is present, and absence is evidence too
static inline MODEL_CELL model_flag_cell(const MODEL_CELL *row, int j) { //: flags
    return model_cell(row, MODEL_READ_INT(&model_flag_columns[j]));
}

static inline void model_learn_flag( //: flags
    model_flag *flag, MODEL_CELL x, float weight, float dither
) {
    if (x > MODEL_THRESHOLD) model_add(&flag->present, weight, dither);
    if (x <= MODEL_THRESHOLD) model_add(&flag->absent, weight, dither);
}

static inline void model_score_flags( //: flags
    const model_state *s, const MODEL_CELL *row, float *scores
) {
    for (int j = 0; j < MODEL_FLAGS; j++) {
        MODEL_CELL x = model_flag_cell(row, j);
        if (isnan(x)) continue;
        for (int k = 0; k < MODEL_CLASSES; k++) {
            const model_flag *flag = &s->classes[k].flags[j];
            float count = x > MODEL_THRESHOLD ? flag->present : flag->absent;
            scores[k] += model_log_share(count, flag->present + flag->absent, 2);
        }
    }
}

// ---- Counts: each cell says how often its feature occurred
static inline MODEL_CELL model_count(const MODEL_CELL *row, int j) { //: counts
    return model_cell(row, MODEL_READ_INT(&model_count_columns[j]));
}

static inline void model_score_counts( //: multinomial
    const model_state *s, const MODEL_CELL *row, float *scores
) {
    for (int k = 0; k < MODEL_CLASSES; k++) {
        const float *counts = s->classes[k].counts;
        float total = 0;
        for (int j = 0; j < MODEL_COUNTS; j++) total += counts[j];
        for (int j = 0; j < MODEL_COUNTS; j++) {
            float times = (float)model_count(row, j);
            if (times > 0) scores[k] += times * model_log_share(counts[j], total, MODEL_COUNTS);
        }
    }
}

// How often a feature has occurred in all the classes but k.
static inline float model_count_elsewhere(const model_state *s, int k, int j) { //: complement
    float count = 0;
    for (int c = 0; c < MODEL_CLASSES; c++) {
        if (c != k) count += s->classes[c].counts[j];
    }
    return count;
}

// A class scores well where all the other classes fit badly.
static inline void model_score_counts( //: complement
    const model_state *s, const MODEL_CELL *row, float *scores
) {
    for (int k = 0; k < MODEL_CLASSES; k++) {
        float total = 0;
        for (int j = 0; j < MODEL_COUNTS; j++) total += model_count_elsewhere(s, k, j);
        float norm = 0; //: norm
        for (int j = 0; j < MODEL_COUNTS; j++) {
            float misfit = -model_log_share(model_count_elsewhere(s, k, j), total, MODEL_COUNTS);
            float times = (float)model_count(row, j);
            if (times > 0) scores[k] += times * misfit;
            norm += misfit; //: norm
        }
        scores[k] /= norm; //: norm
    }
}

// ---- Whole rows

static inline int model_is_good_row(const MODEL_CELL *row) {
    for (int j = 0; j < MODEL_NUMBERS; j++) { //: numbers
        if (model_is_too_large(model_number(row, j))) return 0;
    }
    for (int j = 0; j < MODEL_CATEGORY_COLUMNS; j++) { //: categories
        model_category_column column = model_read_column(j);
        if (model_find(row, &column) == MODEL_IS_BAD) return 0;
    }
    for (int j = 0; j < MODEL_FLAGS; j++) { //: flags
        if (model_is_too_large(model_flag_cell(row, j))) return 0;
    }
    for (int column = 0; column < MODEL_COLUMNS; column++) { //: no_missing_cells
        MODEL_CELL x = model_cell(row, column);
        if (isnan(x) || model_is_too_large(x)) return 0;
        if (x < 0) return 0; //: counts
        if (x != 0 && x != 1) return 0; //: zero_or_one
    }
    return 1;
}

static inline void model_learn_row(model_state *s, const MODEL_CELL *row, int k, float weight) {
    model_class *own = &s->classes[k];
    float dither = model_next_dither(&s->phase);
    model_add(&own->weight, weight, dither);
    for (int j = 0; j < MODEL_NUMBERS; j++) { //: numbers
        model_learn_number(s, k, j, model_number(row, j), weight, dither);
    }
    for (int j = 0; j < MODEL_CATEGORY_COLUMNS; j++) { //: categories
        model_category_column column = model_read_column(j);
        int place = model_find(row, &column);
        if (place >= 0) model_add(&own->categories[place], weight, dither);
    }
    for (int j = 0; j < MODEL_FLAGS; j++) { //: flags
        model_learn_flag(&own->flags[j], model_flag_cell(row, j), weight, dither);
    }
    for (int j = 0; j < MODEL_COUNTS; j++) { //: counts
        model_add(&own->counts[j], weight * (float)model_count(row, j), dither);
    }
}

// Only weights fade. Means and variances stay as they are.
static inline void model_fade_class(model_class *own, float factor) {
    factor = fmaxf(factor, MODEL_LIGHTEST / own->weight);
    model_scale(&own->weight, factor);
    for (int j = 0; j < MODEL_NUMBERS; j++) { //: numbers
        model_scale(&own->numbers[j].weight, factor);
    }
    for (int place = 0; place < MODEL_CATEGORIES; place++) { //: categories
        model_scale(&own->categories[place], factor);
    }
    for (int j = 0; j < MODEL_FLAGS; j++) { //: flags
        model_scale(&own->flags[j].present, factor);
        model_scale(&own->flags[j].absent, factor);
    }
    for (int j = 0; j < MODEL_COUNTS; j++) { //: counts
        model_scale(&own->counts[j], factor);
    }
}

// The first of the best classes, or -1 if there is no sound answer.
static inline int model_best(const float *scores) {
    int best = 0;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        if (scores[k] > scores[best]) best = k;
    }
    // Far from every class, rounding could decide. So there the best must lead by a thousandth of
    // its score, which is much more than rounding, and leaves the others no probability.
    float size = fabsf(scores[best]);
    float least_lead = size > MODEL_FAR_SCORE ? size / 1000 : 0;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        float lead = scores[best] - scores[k];
        if (k != best && !(lead >= least_lead)) return -1; // A lead of NAN fails too.
    }
    return best;
}

// Fill in each class's score: its log prior, plus each cell's log likelihood.
// Give the best class, or -1.
static inline int model_score(const model_state *s, const MODEL_CELL *row, float *scores) {
    if (s->signature != MODEL_SIGNATURE || !model_is_good_row(row)) return -1;
    for (int k = 0; k < MODEL_CLASSES; k++) { //: learned_priors
        scores[k] = logf(s->classes[k].weight);
    }
    MODEL_MEMCPY(scores, model_log_priors, sizeof model_log_priors); //: fixed_priors
    model_score_numbers(s, row, scores); //: numbers
    model_score_categories(s, row, scores); //: categories
    model_score_flags(s, row, scores); //: flags
    model_score_counts(s, row, scores); //: counts
    return model_best(scores);
}

// ---- What you call

// Start from the model that was shipped.
static inline void model_init(model_state *s) {
    MODEL_MEMCPY(s, &model_shipped, sizeof *s);
}

// Learn that a row is of class k. A weight of 3 counts as three such rows.
// Give 0, or -1 for a bad row, class or weight, which changes nothing.
static inline int model_learn(model_state *s, const MODEL_CELL *row, int k, float weight) {
    if (s->signature != MODEL_SIGNATURE || !model_is_good_row(row)) return -1;
    if (k < 0 || k >= MODEL_CLASSES) return -1;
    if (!(weight >= 0 && weight <= MODEL_LARGEST)) return -1;
    if (weight > 0 && !model_has_room(row)) return -1; //: categories
    model_learn_row(s, row, k, weight);
    return 0;
}

// Make all that was learned so far count `factor` times as much.
// Give 0, or -1 unless the factor is above 0 and at most 1.
static inline int model_fade(model_state *s, float factor) {
    if (s->signature != MODEL_SIGNATURE || !(factor > 0 && factor <= 1)) return -1;
    for (int k = 0; k < MODEL_CLASSES; k++) model_fade_class(&s->classes[k], factor);
    return 0;
}

// Fill `out` with each class's probability, and give the most probable class.
// If the row is bad or has no sound answer, fill it with NAN and give -1.
static inline int model_predict_proba(const model_state *s, const MODEL_CELL *row, float *out) {
    int best = model_score(s, row, out);
    if (best < 0) {
        for (int k = 0; k < MODEL_CLASSES; k++) out[k] = NAN;
        return -1;
    }
    // Odds against the best class cannot overflow, nor all round to 0.
    float best_score = out[best];
    float total = 0;
    for (int k = 0; k < MODEL_CLASSES; k++) {
        out[k] = expf(out[k] - best_score);
        // With an alpha of 0, the best score can be infinite.
        if (k == best) out[k] = 1; //: complement
        total += out[k];
    }
    for (int k = 0; k < MODEL_CLASSES; k++) out[k] /= total;
    return best;
}

// The most probable class, or -1.
static inline int model_predict(const model_state *s, const MODEL_CELL *row) {
    float probabilities[MODEL_CLASSES];
    return model_predict_proba(s, row, probabilities);
}

// The cell that stands for a category. NULL is missing. In another kind of column it is a bad cell.
static inline MODEL_CELL model_category(int column, const char *name) { //: categories
    if (!name) return NAN;
    MODEL_CELL if_unknown = INFINITY;
    for (size_t i = 0; i < sizeof model_spellings / sizeof *model_spellings; i++) {
        model_spelling spelling;
        MODEL_MEMCPY(&spelling, &model_spellings[i], sizeof spelling);
        if (spelling.column != column) continue;
        if (strcmp(name, spelling.name) == 0) return spelling.cell;
        if_unknown = MODEL_UNSEEN;
    }
    return if_unknown;
}

// A class's label as UTF-8, or NULL if there is no such class.
static inline const char *model_class_name(int k) {
    return k >= 0 && k < MODEL_CLASSES ? model_class_names[k] : NULL;
}

#endif
