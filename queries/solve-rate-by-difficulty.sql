-- Each run's solve rate in five bins of difficulty. Errors are shown, and left out of the rate.
-- Problems without a difficulty, such as most imported ones, are in a row of their own, with NULL.
SELECT
  run,
  mode,
  CASE WHEN difficulty IS NOT NULL THEN least(floor(difficulty * 5), 4) / 5 END AS difficulty_from,
  count(*) FILTER (solved) AS solved,
  count(*) FILTER (status = 'graded') AS graded,
  count(*) FILTER (status = 'error') AS errors,
  avg(results.solved::INT) AS solve_rate
FROM results
GROUP BY ALL
ORDER BY run, mode, difficulty_from;
