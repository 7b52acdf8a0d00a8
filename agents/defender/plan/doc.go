// Package plan selects defensive measures for an attack graph.
//
// A [Measure] has a cost, and multiplies the local probabilities of some nodes by a
// factor. A plan is a set of measures. A [Problem] is to find the plan that minimizes
//
//	delta × risk + (1 − delta) × cost, subject to cost < budget
//
// which is Eqs. 13 and 14 of "Optimal Security Protection Strategy Selection Model
// Based on Q-Learning Particle Swarm Optimization". Risk is the sum over all nodes
// of probability times value.
//
// [Solve] offers several search methods, which share one objective function and one
// evaluation limit. The same seed and limit give the same plan on every processor.
package plan
