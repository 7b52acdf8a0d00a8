// Package solve searches for the most efficient plan of a reconfiguration problem.
//
// [HiCoACR] is the algorithm of "HiCoACR: A reconfiguration decision-making model
// for reconfigurable security protocol based on hierarchically collaborative ant
// colony", whose equations the comments cite. In each round Explorer ants select
// flows and Worker ants select resources, each colony by its own pheromone. Their
// plans are merged by vote, and the result is refined by Lévy flights and deposits
// pheromone. [Priced] keeps that round, replaces the heuristic and the refinement, and
// adds an exact search, which gives a bound.
//
// Every method minimizes loss, which is 1 - efficiency for a feasible plan and
// greater than 1 otherwise. An evaluation is the scoring of one complete plan, or
// an equivalent amount of other arithmetic.
//
//   - model.go, solution.go: the normalized problem, and incremental evaluation.
//   - search.go, parameters.go: the state and options common to all methods.
//   - colony.go, heuristic.go, rank_search.go, levy.go: HiCoACR and [ACO].
//   - cuckoo.go, qlearning.go: the other two baselines.
//   - priced.go, candidates.go, lagrangian.go, anneal.go: the default method's
//     heuristic and annealing; round.go: its allocation of evaluations and its termination.
//   - tabu.go: local search for tight device capacities.
//   - relaxation.go, propagate.go, branch.go, tree.go, neighborhood.go: branch and bound
//     on the linear relaxation, and large neighborhood search with it.
//   - walk.go: the paper's Algorithm 1.
//   - transfer.go, pheromone.go, pheromone_file.go: pheromone stored between searches.
package solve
