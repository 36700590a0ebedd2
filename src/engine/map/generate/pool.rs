//! A pool: territories to be won and lost, none of which is next to another.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::chance::Chance;
use super::drawn::{Terms, allot};
use super::regions::naming::{Tongue, name};
use super::{MOST_PLAYERS, within};
use crate::engine::map::draft::{Draft, LONGEST_NAME};
use crate::engine::map::{Map, Terrain, Territory, grid};

pub const TERRAINS: [Terrain; 5] = [Terrain::Lowland, Terrain::Woods, Terrain::Hills, Terrain::Rocks, Terrain::Marsh];

/// `[map.pool]`
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Pool {
    /// The territories in the pool, for each player. It takes 1 to 12.
    #[serde(default)]
    pub per_player: u8,
    /// In place of `per-player`: the pool's own territories, however many play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// How many of them each realm starts with. It takes 0 to `per-player`, or to half of `names`.
    #[serde(default)]
    pub homeland: u8,
}

impl Pool {
    pub(super) fn check(&self) -> Result<(), String> {
        if self.names.is_empty() {
            within("per-player", self.per_player, 1, 12)?;
            return within("homeland", self.homeland, 0, self.per_player.into());
        } else if self.per_player > 0 {
            return Err("give `per-player` or `names`, but not both".into());
        }
        within("the number of names", self.names.len(), 1, 200)?;
        within("homeland", self.homeland, 0, self.names.len() / 2)?;
        let named = Draft::of("", |draft| self.named().into_iter().for_each(|it| drop(draft.add(it, 1))));
        named
            .map(drop)
            .map_err(|_| format!("`names` must all differ, with a letter and at most {LONGEST_NAME} characters"))
    }

    pub(super) fn most_players(&self) -> usize {
        let fixed = self.names.len().checked_div(self.homeland.into()).filter(|_| !self.names.is_empty());
        fixed.unwrap_or(MOST_PLAYERS).min(MOST_PLAYERS)
    }

    fn named(&self) -> Vec<Territory> {
        self.names.iter().map(|name| Territory { name: name.trim().into(), ..Territory::default() }).collect()
    }
}

pub fn generate(recipe: &Pool, players: usize, chance: &mut Chance) -> Map {
    let territory = |_| Territory { terrain: chance.pick(&TERRAINS).unwrap_or_default(), ..Territory::default() };
    let mut territories: Vec<_> = (0..players * usize::from(recipe.per_player)).map(territory).collect();
    name(&mut territories, Tongue::Northern, chance);
    territories.extend(recipe.named());
    lay_out_pool(&mut territories);
    let mut map = Map { territories, ..Map::default() };
    let homelands = deal(&terms(&map, recipe.homeland), &map, players, chance).unwrap_or_default();
    allot(&mut map, &homelands);
    map
}

/// Any land may be a capital, unless the map marks starts.
pub fn terms(map: &Map, homeland: u8) -> Terms {
    let fit = |at: &_| if map.starts.is_empty() { map[*at].terrain.is_habitable() } else { map.starts.contains(at) };
    let capitals = map.ids().filter(fit).map(|at| at.index()).collect();
    Terms { size: homeland.into(), apart: 1, well_apart: 2, theatres: 0, capitals, even_rings: false }
}

/// Homelands drawn from the pool like cards, each with its capital first. `None` if there are too few.
pub fn deal(terms: &Terms, map: &Map, players: usize, chance: &mut Chance) -> Option<Vec<Vec<usize>>> {
    if terms.size == 0 {
        return Some(Vec::new());
    }
    let mut capitals = terms.capitals.clone();
    chance.shuffle(&mut capitals);
    let capitals = capitals.get(..players)?;
    let mut rest: Vec<_> = map.ids().filter(|&at| map[at].terrain.is_habitable()).map(|at| at.index()).collect();
    rest.retain(|at| !capitals.contains(at));
    chance.shuffle(&mut rest);
    let homeland = |&capital: &usize| {
        let kept = rest.len().checked_sub(terms.size - 1)?;
        Some([capital].into_iter().chain(rest.drain(kept..)).collect())
    };
    capitals.iter().map(homeland).collect()
}

/// Draws the territories in rows, in their order, each apart from the rest.
pub fn lay_out_pool(territories: &mut [Territory]) {
    const SIZE: [i16; 2] = [7, 4];
    let across = (territories.len() * 2 / 3).isqrt().max(1) + 1;
    for (n, territory) in territories.iter_mut().enumerate() {
        let (left, top) = ((n % across) as i16 * (SIZE[0] + 1), (n / across) as i16 * (SIZE[1] + 1));
        let spots = (0..SIZE[0]).flat_map(|column| (0..SIZE[1]).map(move |row| (column, row)));
        let rounded = spots.filter(|&(column, row)| row > 0 || (1..SIZE[0] - 1).contains(&column));
        territory.cells = rounded.map(|(column, row)| grid::at(left + column, top + row)).collect();
    }
}
