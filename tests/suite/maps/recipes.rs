//! The `[map]` tables that docs/maps.md gives as examples, read from that page so that it cannot drift.

use serde::Deserialize;
use warcouncil::internals::engine::map::generate::Recipe;

pub fn parse(text: &str) -> Result<Recipe, String> {
    #[derive(Deserialize)]
    struct Book {
        map: Recipe,
    }
    let Book { map } = toml::from_str(text).map_err(|error| error.to_string())?;
    map.check().map(|()| map)
}

/// The example whose first line is a comment with this name.
pub fn text(name: &str) -> &'static str {
    let (_, rest) = include_str!("../../../docs/maps.md").split_once(&format!("```toml\n# {name}\n")).unwrap();
    rest.split_once("```").unwrap().0
}

pub fn named(name: &str) -> Recipe {
    parse(text(name)).unwrap()
}
