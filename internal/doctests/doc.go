// Package doctests holds the manual against the programs: its command lines must be theirs, and its links must lead somewhere.
package doctests
