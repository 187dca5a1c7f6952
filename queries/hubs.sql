-- Each repository's ten functions with the most callers and callees. Stubs are left out.
SELECT function_id, repo, path, qualname, degree, in_degree, out_degree, pagerank, betweenness
FROM functions
WHERE degree > 0 AND is_stub IS NOT TRUE
QUALIFY row_number() OVER (PARTITION BY repo ORDER BY degree DESC, pagerank DESC, function_id) <= 10
ORDER BY repo, degree DESC, pagerank DESC, function_id;
