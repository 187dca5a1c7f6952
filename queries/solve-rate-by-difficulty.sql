-- Each run's solve rate in five bins of difficulty. Errors are shown, and left out of the rate.
SELECT
  run,
  least(floor(difficulty * 5), 4) / 5 AS difficulty_from,
  count(*) FILTER (solved) AS solved,
  count(*) FILTER (status = 'graded') AS graded,
  count(*) FILTER (status = 'error') AS errors,
  avg(results.solved::INT) AS solve_rate
FROM results
GROUP BY ALL
ORDER BY run, difficulty_from;
