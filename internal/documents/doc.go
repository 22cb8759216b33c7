// Package documents is the home of the readers of an operator's documents, one package a document.
// Each is a pure function from text to plain data with lines. The tests here cover what they have in common.
package documents
