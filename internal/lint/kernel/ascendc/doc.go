// Package ascendc reads AscendC and Catlass code for the rules. It runs no preprocessor and no compiler:
// where the sources do not settle a type or a value, the answer is "unknown".
package ascendc
