//! A map in one sorted vector, for the small maps that every stage of a turn walks through. It is much quicker to walk
//! than a `BTreeMap`, and is stored as one: a field has `#[serde(with = "sorted_map")]`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
pub use sorted_vector_map::SortedVectorMap as SortedMap;

pub fn serialize<K: Ord + Serialize, V: Serialize, S: Serializer>(
    map: &SortedMap<K, V>,
    to: S,
) -> Result<S::Ok, S::Error> {
    to.collect_map(map)
}

pub fn deserialize<'de, K, V, D>(from: D) -> Result<SortedMap<K, V>, D::Error>
where
    K: Ord + Deserialize<'de>,
    V: Deserialize<'de>,
    D: Deserializer<'de>,
{
    Ok(BTreeMap::deserialize(from)?.into_iter().collect())
}
