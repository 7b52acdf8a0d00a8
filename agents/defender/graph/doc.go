// Package graph reads MulVAL attack graphs, and derives them from MulVAL's input facts.
//
// A [Graph] has three kinds of node: primitive facts (LEAF), rule applications
// that require all their preconditions (AND), and derived facts that require one
// (OR). Each node also has an independent Bernoulli variable, which must be true
// for the node to be true. The graph may contain cycles.
//
// [Load] reads a graph from a directory or a file, [Graph.ApplyRatings] applies a
// table of probabilities, CVSS vectors and asset values, and a [Selector] finds
// nodes by ID, label pattern or vulnerability. Package risk computes the marginal
// probability of each node.
package graph
