//! Reads loose JSON the way Discord does: an absent field and a null one are both empty.

use serde_json::Value;
use serenity::model::Permissions;

use super::model::Id;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map(Vec::as_slice).unwrap_or_default()
}

/// Ids and permission sets come as numbers or as strings of digits.
pub fn number(value: &Value) -> Option<Id> {
    value.as_u64().or_else(|| value.as_str()?.parse().ok())
}

pub fn permissions(value: &Value) -> Permissions {
    Permissions::from_bits_retain(number(value).unwrap_or(0))
}

/// A string without its quotes, or any other value as written.
pub fn plain(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(string) => string.clone(),
        other => other.to_string(),
    }
}

/// The buttons, menus or text inputs in some action rows.
pub fn controls(rows: &[Value]) -> impl Iterator<Item = &Value> {
    rows.iter().flat_map(|row| list(&row["components"]))
}

/// Adds the fields of `more` to an object.
pub fn with(mut object: Value, more: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (object.as_object_mut(), more) {
        fields.extend(more);
    }
    object
}
