description: Does Chord keep its logarithmic paths under churn?
duration: 1h
network: {nodes: 1024}
dht: {profile: kademlia, upkeep: false, k: 1} # the built-in DHT only joins
churn: {mean_session: 2h}
workload:
  chord: {lookups: 2000, stabilize_every: 30s}
expect:
  # Stoica et al. give a mean path of log2(N) / 2 = 5. These bounds are 10% around it.
  chord_hops_mean: {min: 4.5, max: 5.5}
  # Until the next stabilization, a join or a departure misleads the lookups of one interval.
  chord_exact_ratio: {min: 0.97}
sweep:
  seeds: 2
  vary:
    network.nodes: [64, 256]
