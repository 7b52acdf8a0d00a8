version: 2
description: The Vanish tuning paper's first experiment on 100 nodes, with an external agent in place of the tuner.
duration: 125h
network: {nodes: 100}
dht: {profile: paper, k: 4, refresh: 6h} # hourly refreshes would be most of the work
churn: {model: exponential, mean_session: 27.5h}
malice:
  drop: {share: 5%}
workload:
  # A batch is probed for 12 h, so it is scored in the step in which it is sealed.
  vanish: {objects: 40, shares: 10, threshold: 7, timeout: 8h, probe_every: 30m, probe: census, seal_every: 12h30m}
agents:
  external:
    step: 12h30m
    actions:
      workload.vanish.shares: "7:13:1"
      workload.vanish.threshold: "1:13:1"
    observe: [vanish_periodic_similarity, vanish_periodic_keys_captured_ratio]
    reward: {vanish_periodic_similarity: 1}
