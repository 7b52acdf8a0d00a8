description: What does a lookup save, and miss, by waiting for fewer than the 20 closest?
duration: 10m
network: {nodes: 500}
dht: {profile: kademlia, upkeep: false}
workload:
  lookups: {count: 1000}
agents:
  impatient: {closest: 3}
expect:
  # The textbook rule needs over 40 messages.
  lookup_messages_mean: {max: 25}
  lookup_exact_ratio: {min: 0.99}
sweep:
  seeds: 3
  vary:
    agents.impatient.closest: [1, 3, 10, 20]
