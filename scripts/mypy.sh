#!/bin/sh
# Type-checks the Python source, one folder at a time, since each is a program of its own. Tests need no annotations.
set -eu
git ls-files '*.py' ':!*/testdata/*' ':!internal/testing/testrig/*' ':!*/test_*.py' ':!*/templates/*' | xargs -n1 dirname | sort -u | while read -r dir; do
	find "$dir" -maxdepth 1 -name '*.py' ! -name 'test_*' -print0 | xargs -0 mypy --no-error-summary
done
