-- The fixed steps of an SQL predictor. sql.py fills in each $name.
-- A line that ends in tags is kept only for a model that needs one of them: see layout.py.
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
    -- A missing cell is NULL. A bad one leaves no row to score.
    WITH cells AS MATERIALIZED (
        SELECT
            $cells
        WHERE $checks
    ),
    scores AS MATERIALIZED (
        SELECT k,
            $heights, --: clipped
            $twin_cells, --: twins
            $twin_heights AS rough, --: twins
            $terms AS score
        FROM cells CROSS JOIN pynb_classes
    ),
    -- No one curve puts a class far behind the best.
    clipped AS MATERIALIZED ( --: clipped
        SELECT k,
            $twin_names, rough, --: twins
            $clipped_terms AS score
        FROM scores
    ),
    -- Far out, equally wide curves give huge squares that must cancel. So these go against the leading class b.
    twins AS MATERIALIZED ( --: twins
        SELECT s.k,
            $log_ratios AS score
        FROM (
            SELECT *, first_value(k) OVER w AS leader, first_value(score) OVER w AS lead_score
            FROM $before_twins WINDOW w AS (ORDER BY score + rough DESC)
        ) AS s JOIN pynb_classes AS c ON c.k = s.k JOIN pynb_classes AS b ON b.k = leader
        WHERE lead_score > -1e299
    ),
    shares AS (
        SELECT k, best, CASE WHEN score - best > -600 THEN exp(score - best) ELSE 0 END AS odds
        FROM (SELECT k, score, max(score) OVER () AS best FROM $last) AS s
        WHERE best > -1e299
    )
    -- There is no answer where rounding could have decided it.
    SELECT '{"answer": [' || CASE WHEN abs(max(best)) < 1e10 OR sum(odds) = 1 THEN
        min(CASE WHEN odds > 1 - 1e-12 THEN k END)
        || $probabilities
    ELSE '' END || ']}'
    FROM shares
))) AS answer ON TRUE
-- Without this, the threads of DuckDB would mix the rows.
ORDER BY row_number() OVER ()
