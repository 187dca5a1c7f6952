-- For each mutator: the mutants that were tried, the share that fail at least 2 tests, the share of those that are
-- subtle (no crash, and no traceback through the function), and the problems that were chosen from them.
-- A mutant whose run timed out or crashed is unfinished, and is in neither share.
WITH chosen AS (
  SELECT mutator, count(DISTINCT problem_id) AS problems FROM problems WHERE n_corruptions = 1 GROUP BY ALL
)
SELECT
  mutator, invariant,
  count(*) AS tried,
  count(*) - count(failing_tests) AS unfinished,
  avg((failing_tests >= 2)::INT) AS caught,
  avg((NOT (is_crash OR in_traceback))::INT) FILTER (failing_tests >= 2) AS subtle,
  coalesce(any_value(problems), 0) AS problems
FROM mutants LEFT JOIN chosen USING (mutator)
GROUP BY ALL
ORDER BY problems DESC, mutator;
