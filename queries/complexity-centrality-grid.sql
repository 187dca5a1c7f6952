-- The number of functions in each quartile of code lines and of harmonic centrality.
-- Tied functions share a quartile, so a quartile can be empty.
-- The column removable counts the screened functions whose removal fails at least 5 tests. It is NULL before "screen".
-- To sample from such a grid: select SET --sql "FROM functions" --stratify code_line_count,harmonic --bins 4
SELECT
  1 + floor(local_difficulty * 4)::INT AS complexity_quartile,
  1 + floor(system_difficulty * 4)::INT AS centrality_quartile,
  count(*) AS functions,
  count(failing_tests) AS screened,
  sum((failing_tests >= 5)::INT)::INT AS removable,
  median(code_line_count) AS median_code_lines,
  median(harmonic) AS median_harmonic
FROM functions
GROUP BY ALL
ORDER BY complexity_quartile, centrality_quartile;
