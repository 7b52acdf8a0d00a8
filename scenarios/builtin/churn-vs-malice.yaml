version: 2
name: churn-vs-malice
description: A sweep of churn against malicious nodes, for what each does to availability and to captured keys.
duration: 12h
network:
  nodes: 200
dht:
  profile: kademlia
  replicas: 3 # with 20, no churn here loses an object
  expiry: 8h
churn: {model: exponential, mean_session: 4h}
malice:
  drop: {share: 10%}
workload:
  vanish: {objects: 100, shares: 10, threshold: 7, timeout: 8h, probe_every: 15m, probe: census}
sweep:
  seeds: 5
  vary:
    churn.mean_session: [1h, 2h, 4h, 8h, 16h]
    malice.drop.share: [0, 0.1, 0.2, 0.3]
expect:
  # The first store alone shows malicious nodes 1 - 0.9^3 = 27% of the shares.
  vanish_shares_captured_ratio: {min: 0.27}
  hostile_online_ratio: {min: 0.1, max: 0.1}
  # Objects that were never readable would score 1/3.
  vanish_similarity: {min: 0.5}
