-- The fixed steps of an SQL predictor; layout.py explains its tags, and sql.py fills in each $name.
-- ---- Code
-- ---- The model's data has no one place here
-- ---- Code
-- One row for each class k. A log of -1e300 rules a class out.
WITH pynb_numbers(
    $given_columns
) AS (
    VALUES
    $rows
),
pynb_classes AS MATERIALIZED (
    SELECT k,
        $doubles
    FROM pynb_numbers
)
SELECT t.*,
    CASE CAST(answer.value ->> 0 AS INTEGER)
        $labels
    END AS prediction,
    $results
-- The steps below score one row of t. Their answer is a JSON array: the best class, then the probabilities.
FROM $table AS t LEFT JOIN json_each(json((
    -- A missing cell is NULL. Keep the comments: they nest except in SQLite, which so runs code of its own.
    WITH cells AS MATERIALIZED (
        SELECT
            $cells
        FROM (
            SELECT $given
        ) AS given
    ),
    -- A bad cell leaves no row to score.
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
        SELECT k, best, score, CASE WHEN score - best > -600 THEN exp(score - best) ELSE 0 END AS odds
        FROM (SELECT k, score, max(score) OVER () AS best FROM $last) AS s
        WHERE best > -1e299
    )
    -- There is no answer where rounding could have decided it.
    SELECT '{"answer": [' || CASE WHEN max(best) > -1e8
        OR sum(CASE WHEN score >= best * (1 + 1e-11) - 20 THEN 1 END) = 1 THEN
        min(CASE WHEN odds > 1 - 1e-12 THEN k END)
        || $probabilities
    ELSE '' END || ']}'
    FROM shares
))) AS answer ON TRUE
-- If t has such a column already, its name is ambiguous here, as old answers could pass for the new.
CROSS JOIN (
    SELECT $new_names
) AS drop_the_old_answers_first
WHERE $only_new
-- Without this, the threads of DuckDB would mix the rows.
ORDER BY row_number() OVER ()
