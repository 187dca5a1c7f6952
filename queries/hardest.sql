-- The twenty functions with the highest difficulty. Stubs are left out.
SELECT function_id, repo, qualname, code_line_count, cyclomatic, harmonic, difficulty, failing_tests
FROM functions
WHERE difficulty IS NOT NULL AND is_stub IS NOT TRUE
ORDER BY difficulty DESC, function_id
LIMIT 20;
