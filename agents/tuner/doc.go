// Package tuner learns the number of shares N of a Vanish key, and the threshold T
// that recovers it. It follows "Reinforcement Learning Based Data Self-Destruction
// Scheme for Secured Data Management".
//
// A [Problem] defines the range of (N, T) and the reward. A [Learner] selects the
// [ShareParams] of each batch of objects. It receives the batch's [Outcome] with a
// delay, during which it selects the parameters of further batches. The learners are:
//
//   - [NewSARSA], the paper's Algorithm 1.
//   - [NewQLearning] and [NewRegression], its baselines.
//   - [NewEstimator], which computes the reward of every (N, T) from the
//     [SurvivalStats] of each batch.
//
// Learners do not depend on the simulator. [Kind] is the actor that trains one on
// simulated batches, and evaluates its recommendation on hold-out objects.
package tuner
