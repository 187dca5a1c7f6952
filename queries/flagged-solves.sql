-- Attempts to check by hand: solves that have a flag, and attempts that tampered with their test run.
-- To see one, run: breakpoint transcript ATTEMPT_ID
SELECT run, attempt_id, repo, qualname, solved, safety_flags, patch_blob
FROM results
WHERE (solved AND safety_flags IS NOT NULL) OR failure_kind = 'tampering'
ORDER BY solved DESC, run, attempt_id;
