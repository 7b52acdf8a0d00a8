description: How many hops does a recursive lookup take, and how often does it reach the closest node under churn?
duration: 10m
network: {nodes: 500}
dht: {profile: kademlia}
churn: {mean_session: 3h}
workload:
  recursive: {count: 1000}
expect:
  recursive_exact_ratio: {min: 0.95}
  # A hop to the closest of 20 contacts gains over four bits, and 500 nodes differ in nine.
  recursive_hops_mean: {min: 1, max: 3}
sweep:
  seeds: 2
  vary:
    dht.k: [4, 20]
