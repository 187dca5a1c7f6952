-- For each mutator, how many mutants were tried and how many became problems.
-- caught is the share of mutants that fail at least 2 tests.
-- subtle is the share of the caught mutants that cause no crash, and whose function is in no traceback.
-- unfinished counts the mutants whose test run timed out or crashed. They are left out of both shares.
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
