version: 2
name: paper
description: The Vanish tuning paper's experiment; the mean session and purge lag are fitted to its Table 2.
duration: 12h
network:
  nodes: 1000
dht:
  profile: paper # one replica, no republishing, purged a mean of 5.4 h after 8 h
churn: {model: exponential, mean_session: 27.5h}
malice:
  drop: {share: 5%}
workload:
  vanish:
    objects: 1000
    shares: 10
    threshold: 7
    timeout: 8h
    probe_every: 6m
    probe: get
    cipher: aes-128-cbc
expect:
  # A share lasts to hour t with p = 0.95 exp(-t/27.5) exp(-max(0, t-8)/5.4), and
  # the binomial tail of that gives 0.863. Seeds scatter by up to 0.035.
  vanish_similarity: {min: 0.76, max: 0.96}
  # With one replica the malicious 5% see about 5% of the shares, and 7 of one
  # object's 10 almost never.
  vanish_shares_captured_ratio: {min: 0.02, max: 0.09}
  vanish_keys_captured_ratio: {max: 0.002}
  # 1000 nodes x 12 h / 27.5 h = 436, with a standard deviation of 21.
  departures_total: {min: 330, max: 540}
