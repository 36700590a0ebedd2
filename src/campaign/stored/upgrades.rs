//! Upgrades of released documents. Each works on plain JSON, so that it stays right when the types change again.

use serde_json::{Map, Value, json};

/// Moves the named fields into an object of their own.
fn take(from: &mut Map<String, Value>, fields: &[&str]) -> Map<String, Value> {
    fields.iter().filter_map(|&field| from.remove_entry(field)).collect()
}

/// Record 1 to 2: one flat record becomes `Setup` and `Progress`.
pub fn split_record(record: Value) -> Option<Value> {
    let Value::Object(mut setup) = record else { return None };
    let Value::Object(mut timetable) = setup.remove("calendar")? else { return None };
    let mut deadlines = take(&mut timetable, &["night", "orders", "battles", "answers", "told", "graced"]);
    deadlines.insert("last_night".into(), timetable.remove("spent").unwrap_or_default());

    let (mut missed, mut rulers) = (Map::new(), Map::new());
    for (realm, seat) in setup.get_mut("seats")?.as_array_mut()?.iter_mut().enumerate() {
        let seat = seat.as_object_mut()?;
        let lists = Vec::from_iter(seat.remove("list").filter(|list| !list.is_null()));
        seat.insert("lists".into(), lists.into());
        let [ruler, attendance] = ["ruler", "attendance"].map(|field| seat.remove(field).unwrap_or_default());
        match attendance.get("Away") {
            // A second missed turn brought the caretaker, and a rewind of that turn sends it away again.
            Some(_) if seat.get("former_attendance").is_some_and(|it| it == "Missed") => {
                missed.insert(realm.to_string(), json!(2))
            }
            Some(last_turn) => seat.insert("leave".into(), json!({ "last_turn": last_turn })),
            None if attendance == "Missed" => missed.insert(realm.to_string(), json!(1)),
            None => seat.insert("computer".into(), ruler["temper"].clone()),
        };
        rulers.extend(ruler.is_object().then(|| (realm.to_string(), ruler)));
    }
    // Seats shift in a lobby, and there are no secrets to know there.
    if setup.get("status")? == "lobby" {
        rulers.clear();
        setup.remove("abdications");
    }

    let mut progress = take(&mut setup, &["fixtures", "known_owners"]);
    for fixture in progress.get_mut("fixtures")?.as_object_mut()?.values_mut() {
        if let Some(claim) = fixture.get("claim").filter(|claim| claim.is_object()) {
            let said = json!({ claim["by"].to_string(): claim["verdict"] });
            fixture.as_object_mut()?.insert("said".into(), said);
        }
    }
    progress.insert("variant".into(), setup.get("variant")?.clone());
    for (field, value) in [("deadlines", deadlines), ("missed", missed), ("rulers", rulers)] {
        progress.insert(field.into(), value.into());
    }
    let (secret, safeguards) = (setup.remove("secret")?, setup.remove("customs")?);
    setup.insert("seals".into(), json!({ "secret": secret }));
    setup.insert("safeguards".into(), safeguards);
    setup.insert("timetable".into(), timetable.into());
    Some(json!({ "version": 2, "setup": setup, "progress": progress }))
}
