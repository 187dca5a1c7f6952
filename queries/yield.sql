-- How many functions "corrupt" tried, what share of them became problems, and why the others were rejected.
-- There is a row for each set, method and number of corruptions.
-- The reasons repo_failed and model_error say nothing about the function, so they are left out of the share.
WITH outcomes AS (
  SELECT set_name, method, n_corruptions, relation, rejection, count(*) AS functions FROM candidates GROUP BY ALL
)
SELECT
  set_name, method, n_corruptions, relation,
  sum(functions)::INT AS tried,
  coalesce(sum(functions) FILTER (rejection IS NULL), 0)::INT AS problems,
  coalesce(sum(functions) FILTER (rejection IS NULL), 0)
    / sum(functions) FILTER (coalesce(rejection, '') NOT IN ('repo_failed', 'model_error')) AS yield,
  string_agg(functions || ' ' || rejection, ', ' ORDER BY functions DESC, rejection) AS rejected
FROM outcomes
GROUP BY ALL
ORDER BY set_name, method, n_corruptions, relation;
