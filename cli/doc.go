// Package cli is the dhtsim command line.
//
// A program that passes its own kinds of actor to [Main] gets every command,
// and its scenario files may then use those actors' keys.
//
// Results go to standard output; progress and errors go to standard error. The
// exit status is 0 when done, 1 when something failed, and 2 for bad input.
package cli
