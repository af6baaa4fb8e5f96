//! Problems and packages that users stored in format 1 must keep working. The files under tests/frozen/ are never edited.

use serde_json::Value;

use crate::support::{Desk, repository, snapshot};

fn frozen(name: &str) -> String {
    repository("tests/frozen/format-1").join(name).display().to_string()
}

/// Whether `new` contains everything that `old` contains. It may have more keys.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| keeps(new, old)))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_format_1_problem_builds_the_same_package() {
    let desk = Desk::new();
    desk.cairn(&["build", &frozen("problem"), "--locked"]).exits(0);
    let [mut new, mut old] =
        [desk.path("build/problem"), frozen("package").into()].map(|folder| snapshot(&folder));
    let [new_manifest, old_manifest] = [&mut new, &mut old]
        .map(|files| serde_json::from_slice(&files.remove("manifest.json").unwrap()).unwrap());
    assert!(new == old && keeps(&new_manifest, &old_manifest));
}

#[test]
fn a_format_1_problem_and_its_package_give_the_same_scores() {
    for problem in ["problem", "package"] {
        let report = Desk::new()
            .cairn(&["judge", &frozen(problem), &frozen("problem/submissions"), "--json"])
            .exits(1)
            .json();
        let expected = serde_json::json!({"time_limit_ms": 1500, "submissions": [{"verdict": "AC", "score": 100}, {"verdict": "WA", "score": 60}]});
        assert!(keeps(&report, &expected), "{report}");
    }
}
