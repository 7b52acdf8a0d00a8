version: 2
name: unvanish
description: The Unvanish attack on the Vuze DHT of 2009, by hopping Sybils that number 2% of the nodes.
duration: 9h
network:
  nodes: 500
dht:
  profile: vuze-2009
churn: {model: kad}
malice:
  hop: {sybils: 10, every: 150s}
workload:
  vanish: {objects: 200, shares: 10, threshold: 7, timeout: 8h, probe_every: 15m, probe: get}
expect:
  # Wolchok et al. recovered the keys of over 99% of messages.
  vanish_keys_captured_ratio: {min: 0.99}
  # The attack is silent: objects stay readable until they expire.
  vanish_similarity: {min: 0.85}
