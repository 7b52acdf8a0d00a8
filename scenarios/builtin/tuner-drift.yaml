version: 2
name: tuner-drift
description: The tuner's estimate method follows a network whose churn triples midway.
duration: 48h # two reward delays after the drift
network:
  nodes: 1000
dht:
  profile: paper
churn: {model: exponential, mean_session: 27.5h}
malice:
  drop: {share: 5%}
workload:
  vanish: {objects: 1000, shares: 10, threshold: 7, timeout: 8h, probe_every: 6m, probe: census, cipher: aes-128-cbc}
agents:
  tuner: {method: estimate, shares: {min: 7, max: 13}, batch: 100, batches: 1000, batch_every: 30m, exposure_weight: 0}
events:
  - {at: 24h, set: {churn.mean_session: 9h10m}}
expect:
  tuner_regret: {max: 0.02}
  # By the formula in `paper`, the best threshold falls from 8 of 13 to 5 of 13.
  tuner_threshold: {min: 4, max: 6}
