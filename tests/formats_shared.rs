//! Real logs against an independent reading by regexes and a JSON parser. These tests are extra: they skip where
//! `../shared` is missing.

mod common;

use common::Log;

/// Each file's lines, and its records at each level from trace to fatal.
const FILES: &[(&str, u32, [u32; 6])] = &[
    ("apps/hl-prometheus.log", 33, [0, 0, 32, 1, 0, 0]),
    ("apps/java-cassandra-stacktraces.log", 2465, [0, 0, 1370, 26, 30, 0]),
    ("apps/lnav-bunyan.log", 10, [0, 9, 1, 0, 0, 0]),
    ("apps/lnav-caddy_log.log", 39, [0, 0, 30, 9, 0, 0]),
    ("apps/lnav-docker_compose_with_ts.log", 22, [0, 0, 9, 3, 0, 0]),
    ("apps/lnav-glog.log", 7, [0, 0, 4, 1, 2, 0]),
    ("apps/lnav-haproxy.log", 17, [0, 0, 13, 0, 0, 0]),
    ("apps/lnav-java.log", 20, [0, 0, 20, 0, 0, 0]),
    ("apps/lnav-logfmt.log", 5, [0, 0, 2, 1, 2, 0]),
    ("apps/lnav-pino.log", 1, [0, 0, 1, 0, 0, 0]),
    ("apps/lnav-postgres.log", 28, [0, 0, 19, 0, 1, 0]),
    ("apps/lnav-rust_tracing.log", 5, [1, 0, 2, 1, 1, 0]),
    ("apps/lnav-shop_access_log.log", 1000, [0, 0, 976, 24, 0, 0]),
    ("apps/lnav-syslog.log", 4, [0, 0, 0, 0, 0, 0]),
    ("apps/lnav-zap_console.log", 9, [0, 0, 2, 0, 1, 0]),
    ("apps/python-juju-unit-tracebacks.log", 1526, [0, 0, 581, 285, 0, 0]),
    ("apps/python-nova-conductor-tracebacks.log", 6751, [0, 0, 37, 3, 206, 1]),
    ("kubernetes/controller-runtime-zap-stacktraces.log", 2179, [0, 19, 215, 0, 172, 0]),
    ("kubernetes/docker-json-file-small.log", 21, [0, 0, 0, 0, 0, 0]),
    ("kubernetes/envoy-access-json.log", 201, [0, 0, 135, 1, 65, 0]),
    ("kubernetes/istio-ingressgateway.log", 145, [0, 0, 75, 8, 0, 0]),
    ("kubernetes/k8s-audit.jsonl", 37, [0, 0, 26, 11, 0, 0]),
    ("kubernetes/kind-kube-apiserver.log", 257, [0, 0, 244, 11, 1, 0]),
    ("kubernetes/ocp418-ingress-operator-zap-console.log", 475, [0, 0, 432, 6, 37, 0]),
    ("kubernetes/ocp418-kube-apiserver-termination.log", 2043, [0, 0, 966, 639, 9, 0]),
    ("kubernetes/ocp418-kube-apiserver.log", 2135, [0, 0, 1848, 169, 63, 0]),
    ("kubernetes/ocp418-kube-controller-manager.log", 5559, [0, 0, 5407, 142, 1, 0]),
    ("kubernetes/ocp418-kubelet-journal-master.log.gz", 26167, [0, 0, 11886, 1214, 2042, 0]),
    ("kubernetes/ocp418-kubelet-journal-worker.log", 5072, [0, 0, 2955, 618, 1237, 0]),
    ("kubernetes/ocp418-must-gather.tar.gz", 38680, [0, 0, 3636, 1110, 145, 5]),
    ("kubernetes/ocp418-ovnkube-cluster-manager-traces.log", 690, [0, 0, 411, 175, 43, 0]),
    ("kubernetes/ocp48-crio-journal.log", 7461, [213, 0, 7133, 93, 7, 0]),
    ("kubernetes/ocp48-csi-provisioner-goroutine-dump.log", 5909, [0, 0, 31, 1, 1, 1]),
    ("kubernetes/ocp48-packageserver-httplog.log", 2490, [0, 0, 2359, 131, 0, 0]),
    ("kubernetes/pairs/kind-journald-json.e2e-failures.jsonl", 2112, [0, 0, 1793, 197, 122, 0]),
    ("kubernetes/pairs/kind-journald-json.no-failures.jsonl", 97, [0, 0, 78, 16, 3, 0]),
    ("kubernetes/pairs/ocp418-etcd-operator.current.log", 2305, [0, 0, 1388, 71, 663, 0]),
    ("kubernetes/pairs/ocp418-etcd-operator.previous.log", 2742, [0, 0, 1313, 289, 831, 18]),
    ("kubernetes/pairs/ocp48-etcd.noisy-member.log", 1487, [0, 0, 737, 704, 0, 0]),
    ("kubernetes/pairs/ocp48-etcd.quiet-member.log", 188, [0, 0, 110, 32, 0, 0]),
    ("kubernetes/sosreport-kube-scheduler-journal.log", 1741, [0, 0, 1042, 138, 107, 0]),
];

#[test]
fn every_record_with_a_level_has_it_and_a_time() {
    let differences: Vec<String> = FILES
        .iter()
        .filter_map(|&(path, lines, levels)| {
            let log = Log::shared(path)?;
            let summary = log.summary();
            let counts: Vec<u32> = summary.levels.into_values().skip(1).collect();
            let found =
                (summary.files.iter().map(|file| file.lines).sum::<u32>(), &counts[..], log.count("level:* -time:*"));
            (found != (lines, &levels, 0)).then(|| format!("{path}: {found:?}"))
        })
        .collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

/// Build logs mix many tools, so these count each tool's lines apart.
#[test]
fn build_logs() {
    type Counts = &'static [(&'static str, u32)];
    let files: [(&str, u32, Counts); 5] = [
        ("kubernetes/e2e-ginkgo-4-failures.log", 1879, &[("level=info time:*", 1049), ("level=error time:*", 4)]),
        (
            "apps/evergreen-task-ansi.log",
            2286,
            &[
                ("/\\+0000 I / level=info", 397),
                ("[p=info] level=none", 0),
                ("format=chromium level=error", 2),
                ("-time:*", 0),
            ],
        ),
        ("apps/github-actions-node.txt", 937, &[("level=warn", 96), ("format=github level=error", 14)]),
        ("kubernetes/github-actions-crossplane-provider.txt", 3118, &[("format=github level>=warn", 2)]),
        ("kubernetes/prow-kubevirt-build-log.txt", 2826, &[("level=debug", 23), ("/^INFO: / level=info", 449)]),
    ];
    for (path, lines, counts) in files {
        let Some(log) = Log::shared(path) else { return };
        assert_eq!(log.summary().files[0].lines, lines, "{path}");
        for &(query, count) in counts {
            assert_eq!(log.count(query), count, "{path}: {query}");
        }
    }
}
