-- The steps of an SQL predictor. template.py explains its tags and slots, and sql.py fills them.

-- Keep the comments: they nest except in SQLite, which thereby runs some code of its own.
-- The model's columns are numbered from 0. Cell j is cj as it is given, and xj once it is read.

-- In column j, a number x adds peakj - ((x - meanj) * scalej)^2 to a class's score. --: curves
-- One row for each class k. A log of -1e300 rules a class out.
WITH pynb_numbers(
    $class_columns
) AS (
    VALUES
    $class_rows
),
pynb_classes AS MATERIALIZED (
    SELECT k,
        $doubles
    FROM pynb_numbers
),
-- The types that PostgreSQL's catalog counts as enums or strings.
pynb_text_types(name) AS ( --: retyped
    /* /* */ SELECT NULL -- */ SELECT format_type(oid, NULL) FROM pg_type
    /* /* */ -- */ WHERE typcategory IN ('E', 'S')
),
pynb_limits AS (
    SELECT
        -1e299 AS ruled_out,
        -600 AS negligible, -- so far behind the best that exp could underflow
        1e-12 AS tie, -- Odds this close are equal.
        -- Below the score `far`, rounding could decide, so the best class needs a clear lead.
        -1e8 AS far, 1e-11 AS rounding, 20 AS clear_lead
)
SELECT t.*,
    CASE CAST(answer.value ->> 0 AS INTEGER)
        $labels
    END AS prediction,
    $results
-- The steps below score one row of t. They give a JSON array: the best k, then the probabilities.
FROM $table AS t LEFT JOIN json_each(json((
    -- Read each cell. A missing one becomes NULL, and a word in place of a number 1e308.
    -- A category is marked = if it is text, ~ if it has another type, or ! if in doubt.
    WITH cells AS MATERIALIZED (
        SELECT
            $cells
        FROM (
            SELECT $given
        ) AS given
    ),
    -- Add up each class's logs. A bad cell leaves no row to score.
    scores AS MATERIALIZED (
        SELECT k,
            $heights, --: clipped
            $terms AS score
        FROM cells CROSS JOIN pynb_classes
        WHERE $checks
    ),
    -- No one curve puts a class far behind the best.
    clipped AS MATERIALIZED ( --: clipped
        SELECT k,
            $clipped_terms AS score
        FROM scores
    ),
    shares AS (
        SELECT k, best,
            CASE WHEN score - best > negligible THEN exp(score - best) ELSE 0 END AS odds,
            best < far AND score >= best + best * rounding - clear_lead AS is_rival,
            tie
        FROM (SELECT k, score, max(score) OVER () AS best FROM $final_scores) AS s
        CROSS JOIN pynb_limits
        WHERE best > ruled_out
    )
    SELECT '{"answer": [' || CASE WHEN sum(CASE WHEN is_rival THEN 1 ELSE 0 END) <= 1 THEN
        min(CASE WHEN odds > 1 - tie THEN k END)
        || $probabilities
    ELSE '' END || ']}'
    FROM shares
))) AS answer ON TRUE
-- If t has such a column already, its name is ambiguous here. Old answers could pass for the new.
CROSS JOIN (
    SELECT $new_names
) AS drop_the_old_answers_first
WHERE $only_new
-- Without this, the threads of DuckDB would mix the rows.
ORDER BY row_number() OVER ()
