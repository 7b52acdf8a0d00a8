version: 2
name: lookups
description: 100,000 lookups in textbook Kademlia, without churn or table maintenance.
duration: 1h
network:
  nodes: 1000
  latency: {model: constant, rtt: 200ms}
dht:
  profile: kademlia
  upkeep: false
workload:
  lookups: {count: 100000}
expect:
  lookups_total: {min: 100000, max: 100000}
  lookup_exact_ratio: {min: 0.999}
  lookup_timeouts_mean: {max: 0}
  # Asking the 20 closest takes 40 messages, and PeerSim's Kademlia needs 43.
  lookup_messages_mean: {min: 40, max: 46}
