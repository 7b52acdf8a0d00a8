// Package risk computes the probability of compromise of each node of an attack graph.
//
// Every node has one independent Bernoulli variable. A leaf is true if its variable is
// true, a rule if all its preconditions are also true, and a derived fact if at least
// one is. The state of the graph is the least fixed point of these equations, so a
// cycle cannot derive itself.
//
// [Assess] evaluates a graph once: exactly, with binary decision diagrams, within a
// step limit, and otherwise by bit-parallel Monte Carlo sampling. A [Model] evaluates
// one graph repeatedly with different local probabilities, for optimizers.
//
// Products are converted to float64 before they are added. This prevents fused
// multiply-add, so results are bit-identical on all processors.
package risk
