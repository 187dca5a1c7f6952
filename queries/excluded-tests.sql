-- Tests that are left out of grading because they fail, waver or cannot be collected on the untouched code.
SELECT repo, test_id, status, left(regexp_extract(message, '(?m)^E +(.*)', 1), 100) AS cause
FROM tests
WHERE status NOT IN ('passing', 'skipped')
ORDER BY repo, test_id;
