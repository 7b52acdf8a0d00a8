version: 2
name: million
description: One minute of the whole Vuze network of 2009, a million nodes. It needs about 13 GiB.
duration: 1m
network:
  nodes: 1_000_000
dht:
  profile: vuze-2009
churn: {model: kad}
malice:
  drop: {share: 5%}
workload:
  vanish: {objects: 1000, shares: 10, threshold: 7, timeout: 8h, probe_every: 1m, probe: get}
expect:
  vanish_similarity: {min: 0.99}
  # The first store shows malicious nodes 1 - 0.95^20 = 64% of the shares, and so
  # 49% of the keys.
  vanish_shares_captured_ratio: {min: 0.62, max: 0.67}
  vanish_keys_captured_ratio: {min: 0.43, max: 0.56}
