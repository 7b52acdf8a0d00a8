version: 2
name: vuze-2009
description: The paper's experiment on the real Vuze protocol of 2009, under churn measured in KAD.
duration: 12h
dht:
  profile: vuze-2009
churn: {model: kad}
malice:
  drop: {share: 5%}
workload:
  vanish: {objects: 1000, shares: 10, threshold: 7, timeout: 8h, probe_every: 6m, probe: get}
expect:
  # Twenty republished replicas outlive the churn, and Vuze keeps a value an hour
  # past its 8 h. So 10 probes in 120 find what should be gone: about 0.92.
  vanish_similarity: {min: 0.88, max: 0.94}
  # The first store alone shows malicious nodes 1 - 0.95^20 = 64% of the shares
  # and 49% of the keys, and republishing adds more.
  vanish_shares_captured_ratio: {min: 0.64}
  vanish_keys_captured_ratio: {min: 0.49}
