-- For each mutator: the mutants that were tried, the share that fail at least 2 tests, the share of those that are
-- subtle (no crash, and no traceback through the function), and the problems that were chosen from them.
WITH chosen AS (
  SELECT mutator, count(DISTINCT problem_id) AS problems FROM problems WHERE n_corruptions = 1 GROUP BY ALL
)
SELECT
  mutator, invariant,
  count(*) AS tried,
  avg(coalesce(failing_tests >= 2, false)::INT) AS caught,
  avg((NOT (is_crash OR in_traceback))::INT) FILTER (failing_tests >= 2) AS subtle,
  coalesce(any_value(problems), 0) AS problems
FROM mutants LEFT JOIN chosen USING (mutator)
GROUP BY ALL
ORDER BY problems DESC, mutator;
