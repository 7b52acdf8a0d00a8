description: How much longer do lookups take when some nodes return contacts that do not exist?
duration: 10m
network: {nodes: 500}
dht: {profile: kademlia, upkeep: false}
malice:
  liar: {share: 5%, lies: 5}
workload:
  lookups: {count: 1000}
expect:
  # Without churn or loss, only a fabricated contact can time out.
  lookup_timeouts_mean: {min: 1}
sweep:
  seeds: 3
  vary:
    malice.liar.lies: [0, 2, 5]
