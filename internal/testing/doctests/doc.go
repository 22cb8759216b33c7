// Package doctests holds the manual against the programs: its command lines must be theirs, its links must lead somewhere,
// and the packages must be layered as it says.
package doctests
