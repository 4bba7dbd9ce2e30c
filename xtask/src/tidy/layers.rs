//! Dependencies must point down the layers that `docs/architecture.md` describes.

use serde_json::Value;

/// From the bottom up. A crate may depend only on lower layers.
const LAYERS: [&[&str]; 11] = [
    &["anfis-core"],
    &["anfis-kernel", "anfis-table", "anfis-disk"],
    &["anfis-subtractive", "anfis-fcm", "anfis-typing"],
    &["anfis-cluster", "anfis-read"],
    &["anfis-rules"],
    &["anfis-model"],
    &["anfis-train"],
    &["anfis-functions", "anfis-plain", "anfis-record", "anfis-teacher"],
    &["anfis-formats", "anfis-report"],
    &["anfis", "anfis-testkit"],
    &["anfis-cli", "anfis-python", "anfis-reproduce", "anfis-benches", "anfis-fuzz", "xtask"],
];

pub fn faults(metadata: &Value) -> Vec<String> {
    let layer = |name: &str| LAYERS.iter().position(|layer| layer.contains(&name));
    let mut faults = Vec::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let name = package["name"].as_str().unwrap_or_default();
        faults.extend(layer(name).is_none().then(|| format!("{name} has no layer")));
        // Tests may use any crate.
        for dependency in
            package["dependencies"].as_array().into_iter().flatten().filter(|it| it["kind"] != "dev")
        {
            let used = dependency["name"].as_str().unwrap_or_default();
            if layer(used).is_some() && layer(used) >= layer(name) {
                faults.push(format!("{name} depends on {used}, which is not in a lower layer"));
            }
        }
    }
    faults
}

#[test]
fn an_edge_upward_or_sideways_is_a_fault() {
    let uses = |name: &str, kind: Option<&str>| serde_json::json!({ "name": name, "kind": kind });
    let dependencies = [
        uses("anfis-core", None),
        uses("anfis-subtractive", None),
        uses("anfis", None),
        uses("anfis", Some("dev")),
    ];
    let found =
        faults(&serde_json::json!({ "packages": [{ "name": "anfis-fcm", "dependencies": dependencies }] }));
    assert_eq!(found.len(), 2, "{found:?}");
    assert!(found[0].contains("anfis-subtractive"));
}
