duration: 35m
network: {nodes: 60}
dht: {k: 8}
churn: {mean_session: 1h}
malice: {drop: {share: 30%}}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 63bc248959e60d79
# series 17b68e9732ef4b34
# bytes_attackers_total 0
# bytes_probes_total 204804
# bytes_total 4323411
# bytes_upkeep_total 3545689
# bytes_workload_total 572918
# departures_total 35
# hostile_online_ratio 0.3
# lookup_exact_ratio 1
# lookup_hops_mean 1.16
# lookup_messages_mean 19.45
# lookup_recall_ratio 0.95625
# lookup_seconds_p50 0.5325
# lookup_seconds_p90 10.24
# lookup_seconds_p95 10.33
# lookup_seconds_p99 20
# lookup_timeouts_mean 3.11
# lookups_total 100
# messages_attackers_total 0
# messages_probes_total 1808
# messages_total 38211
# messages_upkeep_total 31728
# messages_workload_total 4675
# nodes_online_mean 60
# stale_contacts_ratio 0.163692519
# upkeep_bytes_per_node_second 28.1403889
# values_get_seconds_p50 0.06987
# values_get_seconds_p90 0.2704
# values_get_seconds_p95 0.3171
# values_get_seconds_p99 0.4184
# values_gets_total 35
# values_holders_online_ratio 0.820512821
# values_put_seconds_p50 10.17
# values_put_seconds_p90 10.45
# values_put_seconds_p99 20.36
# values_puts_total 21
# values_success_ratio 0.942857143
# vanish_keys_captured_ratio 1
# vanish_shares_captured_ratio 0.983333333
# vanish_similarity 0.666666667
