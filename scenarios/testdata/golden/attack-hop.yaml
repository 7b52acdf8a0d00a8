duration: 35m
network: {nodes: 60}
dht: {k: 8}
churn: {mean_session: 1h}
malice: {hop: {sybils: 3}}
workload: {lookups: {count: 100}, values: {count: 10, reput_every: 25m, get_every: 10m}, vanish: {objects: 6, timeout: 30m, probe_every: 15m}}
# Result, written by: go test ./scenarios -run Golden -update
# fingerprint 98d242f8710400d8
# series 88fd2f4c28f17f10
# bytes_attackers_total 909694
# bytes_probes_total 162467
# bytes_total 6074676
# bytes_upkeep_total 4448848
# bytes_workload_total 553667
# departures_total 35
# hostile_online_ratio 0.0476190476
# lookup_exact_ratio 0.989795918
# lookup_hops_mean 1.13265306
# lookup_messages_mean 20.7346939
# lookup_recall_ratio 0.909438776
# lookup_seconds_p50 10.31
# lookup_seconds_p99 20.55
# lookup_timeouts_mean 5.69387755
# lookups_total 100
# messages_attackers_total 9072
# messages_probes_total 1473
# messages_total 57047
# messages_upkeep_total 41911
# messages_workload_total 4591
# nodes_online_mean 63
# stale_contacts_ratio 0.266334603
# sybil_hops_total 42
# upkeep_bytes_per_node_second 33.626969
# values_get_seconds_p50 0.04685
# values_get_seconds_p99 0.2593
# values_gets_total 35
# values_holders_online_ratio 0.746478873
# values_put_seconds_p50 10.82
# values_put_seconds_p90 20.56
# values_put_seconds_p99 20.76
# values_puts_total 20
# values_success_ratio 1
# vanish_keys_captured_ratio 1
# vanish_shares_captured_ratio 0.966666667
# vanish_similarity 0.666666667
