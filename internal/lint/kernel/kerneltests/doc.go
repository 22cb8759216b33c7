// Package kerneltests holds the tests that the ascendc, catlass and triton rules must all pass. It has no code of its own.
package kerneltests
