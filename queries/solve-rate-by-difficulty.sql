-- Each run's solve rate in five bins of difficulty. Errors are shown, but they are left out of the rate.
-- Problems that have no difficulty, such as most imported problems, are in a row where difficulty_from is NULL.
-- Adaptive runs are left out, because their raw rates are biased. The view runs has their estimates.
SELECT
  run,
  mode,
  CASE WHEN difficulty IS NOT NULL THEN least(floor(difficulty * 5), 4) / 5 END AS difficulty_from,
  count(*) FILTER (solved) AS solved,
  count(*) FILTER (status = 'graded') AS graded,
  count(*) FILTER (status = 'error') AS errors,
  avg(results.solved::INT) AS solve_rate
FROM results
WHERE NOT is_adaptive
GROUP BY ALL
ORDER BY run, mode, difficulty_from;
