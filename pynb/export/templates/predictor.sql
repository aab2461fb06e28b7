-- The fixed steps of an SQL predictor. sql.py fills in each $name.
-- A line that ends in tags is kept only for a model that needs one of them: see layout.py.
-- ---- Code
-- ---- The model's data has no one place here
-- ---- Code
WITH
-- One row for each class k.
pynb_classes(
    $class_columns
) AS MATERIALIZED (
    VALUES
    $classes
),
-- Each distinct row of cells, but for those with a bad one. 1e308 stands for a missing number.
pynb_cells AS MATERIALIZED (
    SELECT row_number() OVER () AS id, d.* FROM (
        SELECT DISTINCT
            $cells
        FROM $table AS t
    ) AS d
    WHERE $all_good
),
-- Log scores. -1e300 rules a class out.
pynb_scores AS MATERIALIZED (
    SELECT id, k,
        $heights, --: clipped
        $twin_cells, --: twins
        $twin_heights AS rough, --: twins
        $terms AS score
    FROM pynb_cells CROSS JOIN pynb_classes
),
-- No one curve puts a class far behind the best.
pynb_clipped AS MATERIALIZED ( --: clipped
    SELECT id, k,
        $twin_names, rough, --: twins
        $clipped_terms AS score
    FROM pynb_scores
),
-- Far out, equally wide curves give huge squares that must cancel. So these go against the leading class b.
pynb_twins AS MATERIALIZED ( --: twins
    SELECT id, s.k,
        $log_ratios AS score
    FROM (
        SELECT *, first_value(k) OVER w AS leader, first_value(score) OVER w AS lead_score
        FROM $before_twins WINDOW w AS (PARTITION BY id ORDER BY score + rough DESC)
    ) AS s JOIN pynb_classes AS c ON c.k = s.k JOIN pynb_classes AS b ON b.k = leader
    WHERE lead_score > -1e299
),
pynb_odds AS MATERIALIZED (
    SELECT id, k, best, CASE WHEN score - best > -600 THEN exp(score - best) ELSE 0 END AS odds
    FROM (SELECT id, k, score, max(score) OVER (PARTITION BY id) AS best FROM $last) AS s
    WHERE best > -1e299
),
-- There is no answer where rounding could have decided it.
pynb_answers AS MATERIALIZED (
    SELECT id, min(CASE WHEN odds > 1 - 1e-12 THEN k END) AS k,
        $shares
    FROM pynb_odds GROUP BY id
    HAVING abs(max(best)) < 1e10 OR sum(odds) = 1
),
pynb_scored AS MATERIALIZED (
    SELECT c.*, a.k, $probabilities
    FROM pynb_cells AS c JOIN pynb_answers AS a ON a.id = c.id
)
SELECT t.*,
    $label AS prediction,
    $results
FROM $table AS t LEFT JOIN pynb_scored AS s ON
    $matches
