duration: 35m
network: {nodes: 60}
dht: {k: 8}
churn: {mean_session: 1h}
malice: {misroute: {share: 30%}}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint a9c9a1de467483ee
# series 4847c071581e4f2a
# bytes_attackers_total 0
# bytes_probes_total 207740
# bytes_total 4644422
# bytes_upkeep_total 3813471
# bytes_workload_total 623211
# departures_total 35
# hostile_online_ratio 0.3
# lookup_exact_ratio 0.87
# lookup_hops_mean 1.08
# lookup_messages_mean 21.8
# lookup_recall_ratio 0.84875
# lookup_seconds_p50 0.3282
# lookup_seconds_p90 10.15
# lookup_seconds_p95 10.17
# lookup_seconds_p99 10.48
# lookup_timeouts_mean 2.44
# lookups_total 100
# messages_attackers_total 0
# messages_probes_total 1808
# messages_total 40049
# messages_upkeep_total 33204
# messages_workload_total 5037
# nodes_online_mean 60
# stale_contacts_ratio 0.177951081
# upkeep_bytes_per_node_second 30.2656429
# values_get_seconds_p50 0.04952
# values_get_seconds_p90 0.1783
# values_get_seconds_p95 0.1884
# values_get_seconds_p99 0.2263
# values_gets_total 35
# values_holders_online_ratio 0.775
# values_put_seconds_p50 0.5152
# values_put_seconds_p90 10.44
# values_put_seconds_p99 10.62
# values_puts_total 19
# values_success_ratio 0.971428571
# vanish_keys_captured_ratio 1
# vanish_shares_captured_ratio 1
# vanish_similarity 0.666666667
