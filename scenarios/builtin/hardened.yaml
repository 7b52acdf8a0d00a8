version: 2
name: hardened
description: The attacker of unvanish, against today's Vuze with a minimum age for replicas and obfuscated lookups.
duration: 9h
network:
  nodes: 500
dht:
  profile: vuze # no push on join; 5 IDs for each address and 50 for each subnet
  min_age: 30m
  obfuscate_lookups: true
churn: {model: kad}
malice:
  hop: {sybils: 10, every: 150s}
workload:
  vanish: {objects: 200, shares: 10, threshold: 7, timeout: 8h, probe_every: 15m, probe: get}
expect:
  # Little but the first store is left to the attacker. It shows 10 Sybils among
  # 510 nodes 1 - (500/510)^20 = 33% of the shares, and so 2% of the keys.
  vanish_keys_captured_ratio: {max: 0.1}
  vanish_similarity: {min: 0.85}
