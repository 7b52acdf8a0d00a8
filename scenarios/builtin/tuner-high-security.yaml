version: 2
name: tuner-high-security
description: The Vanish tuning paper's second experiment, in which SARSA tunes (N, T) from 45 of 50. Takes five to ten minutes.
duration: 511h30m # the last batch is sealed at 499h30m, and watched for 12h
network:
  nodes: 1000
dht:
  profile: paper
churn: {model: exponential, mean_session: 27.5h}
malice:
  drop: {share: 5%}
workload:
  vanish: {objects: 1000, shares: 50, threshold: 45, timeout: 8h, probe_every: 6m, probe: census, cipher: aes-128-cbc}
agents:
  tuner: {method: sarsa, shares: {min: 45, max: 55}, batch: 100, batches: 1000, batch_every: 30m, exposure_weight: 0}
expect:
  tuner_batches_total: {min: 1000, max: 1000}
  tuner_regret: {max: 0.015}
  # By the formula in `paper`, the best in range is 36 of 55 with 0.948.
  tuner_similarity: {min: 0.92, max: 0.96}
