// Package problem defines the reconfiguration problem of a security protocol.
//
// A protocol is a directed acyclic graph of steps, each of which requires a
// function such as a hash. Selecting one option of each [Choice] gives a flow. A
// [Plan] assigns a [Resource] to each step of a flow. It is feasible if its totals
// are within the limits, its load on each [Device] is within that device's
// capacities, and tied steps use one algorithm. Its efficiency is
//
//	w_security * S/256 + the sum over time, cpu, memory and energy of w * (1 - total/limit)
//
// where S is the minimum security of its resources, and the total time is the
// length of the critical path.
//
// [Read] loads a problem. [Problem.Evaluate] is the reference implementation of
// the objective and constraints. Package solve searches for the optimal plan.
package problem
