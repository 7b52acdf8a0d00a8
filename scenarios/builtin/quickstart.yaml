version: 2
name: quickstart
description: A small Vanish run on the Vuze DHT, with churn and malicious nodes.
duration: 12h
network:
  nodes: 200
dht:
  profile: vuze-2009
churn: {model: exponential, mean_session: 6h}
malice:
  drop: {share: 5%}
workload:
  vanish: {objects: 50, shares: 10, threshold: 7, timeout: 8h, probe_every: 15m, probe: get}
expect:
  # Twenty republished replicas outlive the churn, and Vuze keeps a value an hour
  # past its 8 h. So 4 probes in 48 find what should be gone: about 0.92.
  vanish_similarity: {min: 0.88, max: 0.95}
  # Of 20 replicas, one lands on a malicious node for 1 - 0.95^20 = 64% of the
  # shares at the first store, and republishing adds more.
  vanish_shares_captured_ratio: {min: 0.5}
  # 200 nodes x 12 h / 6 h = 400, with a standard deviation of 20.
  departures_total: {min: 300, max: 500}
