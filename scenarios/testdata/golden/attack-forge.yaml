duration: 35m
network: {nodes: 60}
dht: {k: 8}
churn: {mean_session: 1h}
malice: {forge: {share: 30%}}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint db783db228b06c8a
# series 4858a30a246f2534
# bytes_attackers_total 0
# bytes_probes_total 174901
# bytes_total 4380005
# bytes_upkeep_total 3643496
# bytes_workload_total 561608
# departures_total 35
# hostile_online_ratio 0.3
# lookup_exact_ratio 1
# lookup_hops_mean 1.12
# lookup_messages_mean 19.25
# lookup_recall_ratio 0.9575
# lookup_seconds_p50 0.4704
# lookup_seconds_p90 10.26
# lookup_seconds_p95 10.33
# lookup_seconds_p99 10.58
# lookup_timeouts_mean 3.09
# lookups_total 100
# messages_attackers_total 0
# messages_probes_total 1579
# messages_total 38639
# messages_upkeep_total 32496
# messages_workload_total 4564
# nodes_online_mean 60
# stale_contacts_ratio 0.177963272
# upkeep_bytes_per_node_second 28.9166349
# values_get_seconds_p50 0.0363
# values_get_seconds_p90 0.1888
# values_get_seconds_p95 0.2019
# values_get_seconds_p99 0.2034
# values_gets_total 35
# values_holders_online_ratio 0.805194805
# values_put_seconds_p50 0.7569
# values_put_seconds_p90 10.51
# values_put_seconds_p99 20.54
# values_puts_total 21
# values_success_ratio 0.914285714
# vanish_keys_captured_ratio 1
# vanish_shares_captured_ratio 1
# vanish_similarity 0.722222222
