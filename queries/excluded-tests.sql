-- Tests that are left out of grading because they fail, waver, cannot be collected, or are upset by a neutral edit.
SELECT repo, test_id, status, left(regexp_extract(message, '(?m)^E +(.*)', 1), 100) AS cause
FROM tests
WHERE status NOT IN ('passing', 'skipped')
ORDER BY repo, test_id;
