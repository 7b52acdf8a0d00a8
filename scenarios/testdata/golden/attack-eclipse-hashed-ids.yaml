duration: 35m
network: {nodes: 60}
dht: {k: 8}
churn: {mean_session: 1h}
malice: {eclipse: {keys: 2}}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 411764acd453f2a4
# series 54607c02add08999
# bytes_attackers_total 1160434
# bytes_probes_total 206050
# bytes_total 5665549
# bytes_upkeep_total 3731056
# bytes_workload_total 568009
# departures_total 35
# eclipse_closest_ratio 1
# hostile_online_ratio 0.210526316
# lookup_exact_ratio 0.72
# lookup_hops_mean 1.11
# lookup_messages_mean 19.25
# lookup_recall_ratio 0.79875
# lookup_seconds_p50 0.4244
# lookup_seconds_p99 20.13
# lookup_timeouts_mean 2.43
# lookups_total 100
# messages_attackers_total 9833
# messages_probes_total 1794
# messages_total 48904
# messages_upkeep_total 32676
# messages_workload_total 4601
# nodes_online_mean 76
# stale_contacts_ratio 0.139110969
# upkeep_bytes_per_node_second 23.3775439
# values_get_seconds_p50 0.04379
# values_get_seconds_p99 0.211
# values_gets_total 35
# values_holders_online_ratio 0.87012987
# values_put_seconds_p50 0.9028
# values_put_seconds_p90 10.57
# values_put_seconds_p99 10.78
# values_puts_total 20
# values_success_ratio 0.685714286
# vanish_keys_captured_ratio 0
# vanish_shares_captured_ratio 0.25
# vanish_similarity 0.555555556
